import { valuesIn } from '../code/node.js';
import type { Expectation } from './expectations.js';
import type { Removal } from './removal.js';
import { type SourceChange, stemOfFile } from './source-change.js';
import { stemsOf } from './task-text.js';
import type { Test } from './test-file.js';

/** Whether what a test, or one of its assertions, was about has been removed from the source. */
export function isRetired(
  test: Test,
  lost: Expectation | undefined,
  source: SourceChange,
  removal: Removal | undefined,
): boolean {
  const words = lost?.about ?? test.words;
  const values = lost?.values ?? valuesIn(test.nodes);
  const files = [test.path, ...values, ...words].map((name) => `file ${stemOfFile(name)}`);
  if ([...words, ...files].some((name) => source.gone.has(name))) return true;
  if (removal === undefined) return false;
  const asked = removal.stems;
  // Less than a whole function can go, too: an option, a format, a branch.
  const stems = [test.name ?? '', ...words, ...values].flatMap(stemsOf);
  const lostFailures = (lost ? [lost] : test.expectations).map(({ kind }) => kind === 'failure');
  const refusesLess = ['throw', 'raise', 'panic', 'err', 'error'].some((stem) => source.fading.has(stem));
  if (lostFailures.length > 0 && lostFailures.every(Boolean) && refusesLess && stems.some((stem) => asked.has(stem)))
    return true;
  const called = new Set(test.subjects.flatMap(stemsOf));
  if (stems.some((stem) => asked.has(stem) && source.fading.has(stem) && !called.has(stem))) return true;
  // A request in another language does not use the code's words, so the title has to name what the source lost.
  return removal.isForeign && stemsOf(test.name ?? '').some((stem) => source.vanished.has(stem) && !called.has(stem));
}
