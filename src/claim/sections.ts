import { stripVTControlCharacters } from 'node:util';
import type { AttemptDetail } from '../task/attempt.js';
import type { Sections } from '../task/claim.js';

const titles = ['summary', 'files changed', 'validation', 'remaining risks'];

type Answered = Pick<AttemptDetail, 'claim' | 'answer'>;

/** What an answer has beside its `shownSections`: the words before its report, or all of it if the claim came as JSON. */
export function restOfAnswer({ claim, answer }: Answered): string {
  return claim && !claim.sections ? answer.trim() : (splitAnswer(answer)?.opening ?? '');
}

/** The report at the end of an answer, if that has the four headings in their order, and the words before it. */
export function splitAnswer(answer: string): { opening: string; sections: Sections } | undefined {
  const lines = stripVTControlCharacters(answer)
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/);
  const isCode = fenceTracker();
  const headings = lines.flatMap((line, at) => {
    const title = line.replace(/[#*:]/g, '').trim().toLowerCase();
    return !isCode(line) && /^\s*(?:#|\*\*)/.test(line) && titles.includes(title) ? { title, at } : [];
  });
  // Some programs echo their prompt, which has these headings too.
  const last = headings.slice(-titles.length);
  if (!titles.every((title, index) => last[index]?.title === title)) return undefined;
  const starts = [0, ...last.map(({ at }) => at + 1)];
  const [opening = '', summary = '', filesChanged = '', validation = '', risks = ''] = starts.map((start, index) =>
    lines.slice(start, last[index]?.at).join('\n').trim(),
  );
  return { opening, sections: { summary, filesChanged, validation, risks } };
}

/** A section's outermost list items and its paragraphs. Indented lines and code blocks go with the item above. */
export function itemsOf(section: string): string[] {
  const isCode = fenceTracker();
  const items: string[] = [];
  let afterBlank = false;
  for (const line of section.split('\n')) {
    const inCode = isCode(line);
    const marker = inCode ? undefined : /^(?:[-*+•]|\d+[.)])\s+/.exec(line)?.[0];
    const opens = marker !== undefined || items.length === 0 || (afterBlank && !inCode && /^\S/.test(line));
    items.push(opens ? line.slice(marker?.length) : `${items.pop()}\n${line}`);
    afterBlank = line.trim() === '';
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** What people are shown of an attempt's report. Without a claim, as in a record of format 1, that is its answer. */
export function shownSections({ claim, answer }: Answered): Pick<Sections, 'summary'> & Partial<Sections> {
  if (claim === undefined) return splitAnswer(answer)?.sections ?? { summary: answer };
  if (claim.sections) return claim.sections;
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
  const questions = claim.questions?.length ? `\n\nQuestions:\n${list(claim.questions)}` : '';
  const commands = claim.validation.map(({ command, result = 'run' }) => `\`${command}\`: ${result.replace('_', ' ')}`);
  return {
    summary: `Outcome: ${claim.outcome}\n${claim.summary}${questions}`,
    filesChanged: list(claim.files.map((file) => `\`${file}\``)) || 'None',
    validation: list(commands) || 'None',
    risks: list(claim.risks) || 'None',
  };
}

/** Makes a function that is given each line in turn, and says whether that belongs to a code block. */
function fenceTracker(): (line: string) => boolean {
  let open: string | undefined;
  return (line) => {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const isCode = open !== undefined || marks !== undefined;
    if (open === undefined) open = marks;
    else if (marks?.startsWith(open)) open = undefined;
    return isCode;
  };
}
