import { stripVTControlCharacters } from 'node:util';
import { type Outcome, outcomeOf } from './outcome.js';
import { splitSections } from './sections.js';

/** What the agent says. Each section is its Markdown source without the heading, and absent if the answer has none. */
export interface Claim {
  text: string;
  outcome: Outcome;
  summary?: string;
  filesChanged?: string;
  validation?: string;
  risks?: string;
}

export function parseClaim(answer: string): Claim {
  const plain = stripVTControlCharacters(answer)
    .replace(/\r\n?/g, '\n')
    .replace(/[\uFEFF\u200B]/g, '')
    .replaceAll('\u00A0', ' ');
  const sections = splitSections(plain);
  const { other: _other, ...named } = sections;
  return { text: answer, outcome: outcomeOf(sections), ...named };
}
