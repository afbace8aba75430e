/** What a task's owner said with `swarm retry -m`. It is part of the task from then on. */
export interface OwnerNote {
  text: string;
  at: string;
  /** What the author had asked, if this is the answer. */
  questions?: string[];
  /** It asks for a change to a completed result. */
  revises?: true;
}

/** For the author's and the reviewer's prompts. */
export function describeNotes(notes: OwnerNote[] = []): string[] {
  if (notes.length === 0) return [];
  return [
    "# What the task's owner has added",
    'Each of these is part of the task, and still holds. Where they differ from the task or from each other, the later one wins.',
    ...notes.flatMap(({ text, questions = [], revises }) => {
      if (revises) return ['## A change asked of an earlier result, whose line numbers it may use', text];
      if (questions.length === 0) return ['## A note', text];
      const asked = questions.join('\n').replace(/^/gm, '> ');
      return ['## An answer', 'The author asked this, in its own words:', asked, 'The owner answered:', text];
    }),
  ];
}
