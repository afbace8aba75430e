import type { AgentEvent } from '../agents/event.js';
import type { Step } from './steps.js';

export type Command = AgentEvent & { kind: 'command' };

export const failure = 'FAILED';

const search = /^(?:git grep|[ef]?grep|rg) /;

/** How a command ended, in words that say no more than is known. */
export function resultOf({ exitCode, failed, meaning, output }: Command, steps: Step[]): string {
  if (exitCode === 0) return steps.every(({ counts }) => counts) ? 'ok' : 'last part ok';
  if (exitCode === null) return failed ? failure : (meaning?.toLowerCase() ?? 'no result');
  const foundNothing = exitCode === 1 && output.trim() === '' && steps.every(({ run }) => search.test(run));
  return foundNothing ? 'no matches found' : `${failure}, exit ${exitCode}`;
}
