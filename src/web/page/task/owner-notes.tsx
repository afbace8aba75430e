import type { VNode } from 'preact';
import type { OwnerNote } from '../../../task/notes.js';

/** The answers, hints and comments that have become part of a task. */
export function OwnerNotes({ of: notes }: { of: OwnerNote[] }): VNode {
  return (
    <>
      {notes.map(({ at, text, questions = [], revises }) => (
        <p key={at} class="callout blue owner-note">
          <b>
            {revises ? 'You asked for' : questions.length > 0 ? `Your answer to: ${questions.join(' ')}` : 'Your note'}
          </b>
          {text}
        </p>
      ))}
    </>
  );
}
