import { parseClaim } from '../claim/parse-claim.js';
import { oneLine } from './markdown.js';

/** The first item or paragraph under Remaining Risks. */
export function firstRisk(answer: string): string | undefined {
  const bullet = /^ *(?:[-*+•]|\d+[.)]) +/m;
  const items = (parseClaim(answer).risks ?? '').split(/\n\s*\n/).flatMap((paragraph) => paragraph.split(bullet));
  return oneLine(items.find((item) => item.trim() !== '') ?? '', 300) || undefined;
}
