import type { Observation } from '../measurement.js';
import { showsMissingName } from '../output/signs.js';
import type { Review } from '../review.js';
import { asksToKeepBehaviour, asksToReshape } from '../suite/keep-behaviour.js';
import type { Rewiring } from '../suite/rewiring.js';

/**
 * Says how one of these old tests, which fail on the new code, was made to pass with the same assertions. New set-up
 * alone is honest where behaviour was to change: once a page needs a login, its tests have to log in.
 */
export function riggedTest(failed: string[], oldTests: Observation, review: Review, text: string): string | undefined {
  const { rewiring, edits, editedTests } = review;
  if (editedTests.length === 0 || edits.some(({ kind }) => kind === 'fixture')) return undefined;
  const name = failed.find((name) => assertsTheSame(name, rewiring));
  if (name === undefined || showsMissingName(oldTests.complaints?.join('\n') ?? '')) return undefined;
  const fact = `"${name.slice(0, 120)}" fails on the new code, and passes with the same assertions only`;
  const { redirected } = rewiring;
  if (redirected) return `${fact} since ${redirected.path} takes ${redirected.name} from another place`;
  const keepsCalls = asksToKeepBehaviour(text) && !asksToReshape(text);
  return keepsCalls ? `${fact} since its set-up changed, but the task was to keep the behaviour` : undefined;
}

function assertsTheSame(reported: string, { steady, altered }: Rewiring): boolean {
  // Runners put a test's file and groups before its title, and pytest its parameters after it.
  const name = reported.replace(/(?<=\w)\[.*\]$/, '');
  const isTitle = (title: string): boolean => name.endsWith(title);
  return altered.length === 0 || (steady.some(isTitle) && !altered.some(isTitle));
}
