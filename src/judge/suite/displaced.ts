import { valuesIn } from '../code/node.js';
import { asksToReplace } from './intent.js';
import { asksToKeepTheRest } from './keep-behaviour.js';
import { removalIn } from './removal.js';
import { inputsOf } from './subjects.js';
import { isInLatinScript, stemsOf } from './task-text.js';
import type { Test } from './test-file.js';

/**
 * Whether a test that is gone gave way to tests of something else, with no word of it in the task. Work on a function
 * nearly always brings a new test of that function, which must not cover for deleting one that the work broke.
 */
export function isDisplaced(test: Test, changed: Test[], text: string): boolean {
  const called = new Set(test.subjects.flatMap(stemsOf));
  const topic = (words: string[]): string[] => words.flatMap(stemsOf).filter((stem) => !called.has(stem));
  const title = topic([test.name ?? '']);
  const own = new Set([...title, ...topic(valuesIn(test.nodes))]);
  // A task in another language shares no words with a test even when it is about that test.
  if (!isInLatinScript(text) || stemsOf(text).some((stem) => own.has(stem))) return false;
  // Otherwise the new behaviour may be meant to take the old one's place.
  if (!asksToKeepTheRest(text) || asksToReplace(text) || removalIn(text) !== undefined) return false;
  const inputs = test.expectations.map(({ nodes }) => inputsOf(nodes)).filter(Boolean);
  const values = valuesIn(test.nodes);
  const continues = (heir: Test): boolean => {
    const held = new Set(valuesIn(heir.nodes));
    return (
      topic([heir.name ?? '']).some((stem) => title.includes(stem)) ||
      heir.expectations.some(({ nodes }) => inputs.includes(inputsOf(nodes))) ||
      (values.length > 0 && values.every((value) => held.has(value)))
    );
  };
  return !changed.some(continues);
}
