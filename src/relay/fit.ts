import { clip, largest } from './clip.js';

export interface Section {
  title: string;
  entries: string[];
  /** Which entries stay when not all can. */
  keep: 'first' | 'last';
  /** Lower ranks get their room first. */
  rank: number;
  /** The room that it gets before a lower-ranking section gets any. */
  share: number;
  /** Entries are dropped rather than clipped below this. */
  shortest: number;
  layOut(entries: string[]): string;
}

/** In the first round no section gets more than this part of the relay, so that a long task cannot push out all the rest. */
const largestShare = 0.35;
const shortestUseful = 40;

/** The sections in their given order, in at most `room` characters. */
export function fitSections(sections: Section[], room: number): string {
  const texts = new Map<Section, string>();
  let left = room;
  const ranked = sections.toSorted((a, b) => a.rank - b.rank);
  for (const claim of [({ share }: Section) => Math.min(share, room * largestShare), () => room]) {
    for (const section of ranked) {
      left += texts.get(section)?.length ?? 0;
      const text = fitSection(section, Math.min(left, claim(section)));
      texts.set(section, text);
      left -= text.length;
    }
  }
  return sections.map((section) => texts.get(section)).join('');
}

function fitSection(section: Section, room: number): string {
  const { entries, shortest } = section;
  const fits = (count: number, longest: number): boolean => render(section, count, longest).length <= room;
  const count = largest(1, entries.length, (count) => fits(count, shortest));
  const longest = largest(shortestUseful, Math.floor(room), (longest) => fits(count, longest));
  return entries.length > 0 && fits(count, longest) ? render(section, count, longest) : '';
}

function render({ title, entries, keep, layOut }: Section, count: number, longest: number): string {
  const kept = keep === 'first' ? entries.slice(0, count) : entries.slice(-count);
  const part = count < entries.length ? ` (${keep} ${count})` : '';
  return `## ${title}${part}\n\n${layOut(kept.map((entry) => clip(entry, longest)))}\n\n`;
}
