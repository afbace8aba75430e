import { type Heading, headingOf, isUnderline, ranks, type SectionName, undress } from './heading.js';
import { type Line, linesOf } from './lines.js';

/** `other` is whatever stands outside the four sections. */
export type Sections = Partial<Record<SectionName | 'other', string>>;

const groupsFiles = /^(?:added|new|created|modified|updated|deleted|removed|renamed|moved)\b|\w[./]\w/i;

/** Cuts an answer into its sections. Each further reading is tried only while Files Changed is still missing. */
export function splitSections(answer: string): Sections {
  const asWritten = cut(linesOf(answer));
  if (asWritten.filesChanged !== undefined) return asWritten;
  for (const rewrite of [withoutOuterFence, withLabelsOnOwnLines]) {
    const sections = cut(linesOf(rewrite(answer)));
    if (sections.filesChanged !== undefined) return sections;
  }
  return asWritten;
}

function cut(lines: Line[]): Sections {
  const headings = lines.map((line, at) => (line.fence ? undefined : headingOf(line.text, lines[at + 1]?.text ?? '')));
  const best = bestHeadings(headings);
  const bodies = new Map<SectionName | 'other', string[]>([['other', []]]);
  let current: Heading | undefined;
  let titleAt = -2;
  for (const [at, { text }] of lines.entries()) {
    const heading = headings[at];
    const rival = heading?.section && best.get(heading.section);
    if (heading?.section && rival && (opens(heading, rival, current) || sharesList(heading, text, rival))) {
      current = heading;
      titleAt = at;
      const body = bodies.get(heading.section) ?? [];
      body.push(heading.rest);
      bodies.set(heading.section, body);
    } else if (!(at === titleAt + 1 && isUnderline(text))) {
      if (heading && current && closes(heading, text, current)) current = undefined;
      bodies.get(current?.section ?? 'other')?.push(text);
    }
  }
  return Object.fromEntries([...bodies].map(([name, body]) => [name, trimBlankLines(body)]));
}

/** "Files changed: 3" in a summary must not beat the real heading. Of equals, the last is kept. */
function bestHeadings(headings: (Heading | undefined)[]): Map<SectionName, Heading> {
  const best = new Map<SectionName, Heading>();
  for (const heading of headings) {
    if (heading?.section === undefined) continue;
    const rival = best.get(heading.section);
    if (rival === undefined || weight(heading) <= weight(rival)) best.set(heading.section, heading);
  }
  return best;
}

function weight({ isLoose, rank }: Heading): number {
  return isLoose ? rank + ranks.nested : rank;
}

/** "Files added" beside "Files modified" is part of the same section. */
function sharesList({ section, rank }: Heading, text: string, best: Heading): boolean {
  return section === 'filesChanged' && rank <= best.rank && groupsFiles.test(undress(text).replace(/^files? /i, ''));
}

function opens(heading: Heading, best: Heading, current: Heading | undefined): boolean {
  if (weight(heading) > weight(best)) return false;
  if (current?.section !== 'filesChanged' || heading.section === 'filesChanged') return true;
  if (heading.isLoose) return heading === best && heading.rank <= current.rank;
  return heading.rank < ranks.bulleted || heading.rank <= current.rank;
}

function closes(heading: Heading, text: string, current: Heading): boolean {
  if (heading.rank > current.rank || current.rank >= ranks.bold || heading.section === current.section) return false;
  return !(current.section === 'filesChanged' && groupsFiles.test(undress(text)));
}

function trimBlankLines(lines: string[]): string {
  const first = lines.findIndex((line) => line.trim() !== '');
  return first === -1 ? '' : lines.slice(first).join('\n').trimEnd();
}

/** Agents nest fences of one length, so the wrapper ends at the last fence, not at the first that could close it. */
function withoutOuterFence(answer: string): string {
  const lines = linesOf(answer);
  const edges = lines.flatMap((line, at) => (line.fence?.isEdge ? [at] : []));
  const title = lines.findIndex((line) => line.fence && headingOf(line.text, '')?.section !== undefined);
  const first = edges.findLast((at) => at < title);
  const last = edges.at(-1);
  return lines.flatMap((line, at) => (at === first || at === last ? [] : [line.text])).join('\n');
}

function withLabelsOnOwnLines(answer: string): string {
  return answer.replace(/(?<=[^\s*]) (?=\*{0,2}(?:files changed|validation|remaining risks)\*{0,2}[:：])/gi, '\n');
}
