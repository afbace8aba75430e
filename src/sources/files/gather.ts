import { type Problem, SwarmError } from '../../error/swarm-error.js';

/** Runs `step`, and moves an input error into `problems` so that the user sees all of them at once. */
export async function gather<Result>(
  problems: Problem[],
  step: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof SwarmError) || error.kind !== 'input') throw error;
    problems.push(...error.problems);
    return undefined;
  }
}
