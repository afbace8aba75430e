import type { Claim, Sections } from '../task/claim.js';
import { takeCommitMessage } from './commit-message.js';
import { itemsOf, splitAnswer } from './sections.js';

/** A report that follows the prompt. */
export interface PlainReport {
  claim: Claim & { sections: Sections };
  /** Whether Files Changed has words beside its paths. They are not read, and may add a file or take one back. */
  hasNotes: boolean;
}

/** The word has to end its sentence: "done, except for the migration" is not for swarm to read. */
const outcomeLine = /^[`*]{0,3}outcome\*{0,2}:[ \t`*]*(done|partial|blocked)[`* \t]*(?:\.[`*]*(?:\s|$)|\n|$)/i;
const results = { passed: 'passed', failed: 'failed', 'not run': 'not_run' } as const;

/** Reads a report strictly. It gives nothing for an answer that departs from the form. */
export function readReport(answer: string): PlainReport | undefined {
  const sections = splitAnswer(takeCommitMessage(answer).rest)?.sections;
  const [opening, word] = outcomeLine.exec(sections?.summary ?? '') ?? [];
  if (!sections || !opening || !word) return undefined;
  const isList = /^(?:[-*+•]|\d+[.)])\s/.test(sections.filesChanged);
  if (!isList && !saysNone(sections.filesChanged)) return undefined;
  const entries = withoutNone(itemsOf(sections.filesChanged)).map(readFileItem);
  if (entries.some(({ paths }) => paths.length === 0)) return undefined;
  return {
    claim: {
      outcome: word.toLowerCase() as Claim['outcome'],
      summary: sections.summary.slice(opening.length).trim(),
      files: entries.flatMap(({ paths }) => paths),
      validation: itemsOf(sections.validation).flatMap(readCommandItem),
      risks: withoutNone(itemsOf(sections.risks)),
      sections,
    },
    hasNotes: entries.some(({ hasNote }) => hasNote),
  };
}

/** The fixed words that stand for an empty list. */
export function saysNone(text: string): boolean {
  return /^(?:[-*] )?(?:(?:none|not run|n\/a)\.?)?$/i.test(text.trim());
}

export function withoutNone(items: string[]): string[] {
  return items.filter((item) => !saysNone(item));
}

/** A path, or two with an arrow for a rename. A note may follow, after a colon, a dash or a bracket. */
function readFileItem(item: string): { paths: string[]; hasNote: boolean } {
  const [line = ''] = item.split('\n');
  const noteAt = line.replace(/`[^`]*`/g, (code) => 'x'.repeat(code.length)).search(/:(?: |$)| [-–—] | \(/);
  const head = (noteAt === -1 ? line : line.slice(0, noteAt)).trim();
  const paths = head.split(/ (?:→|->) /).map((name) => /^`([^`]+)`$/.exec(name)?.[1] ?? name);
  const arePaths = paths.length <= 2 && paths.every((path) => path !== '' && !/`|\]\(/.test(path));
  return { paths: arePaths ? paths : [], hasNote: head !== item };
}

/** An item's command is its first code span. Its result is known only if one fixed word is all that follows. */
function readCommandItem(item: string): Claim['validation'] {
  const [, before, command, after = ''] = /^([^`]*)`([^`\n]+)`(.*)$/s.exec(item) ?? [];
  if (command === undefined) return [];
  const word = /^[\s:–—→-]*(passed|failed|not run)\.?$/i.exec(after)?.[1]?.toLowerCase();
  return [{ command, result: word && !before ? results[word as keyof typeof results] : undefined }];
}
