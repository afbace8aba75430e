import { oneLine } from '../../report/markdown.js';
import { figuresOf, noteLabels, type Row, symbols } from '../../report/review.js';
import { proofMeaning } from '../../report/wording.js';

/** What a person hears of a settled task, as plain text. */
export function taskText(task: Row): string {
  const { proof, note, branch, next } = task;
  const lines = [
    `${headline(task)}: ${oneLine(task.title, 150)}`,
    proof && `Proof: ${proofMeaning[proof]}`,
    note && `${noteLabels[note.kind]}: ${oneLine(note.text)}`,
    figuresOf(task).filter(Boolean).join(' · '),
    branch && `Branch: ${branch}`,
    next && `Next: ${next}`,
  ];
  return lines.filter(Boolean).join('\n');
}

export function headline({ state, name, outcome }: Row): string {
  return `${symbols[state]} ${oneLine(name, 80)} ${outcome}`;
}
