import { type Problem, SwarmError } from '../error/swarm-error.js';

/** Throws an input error. `file` is the name that the user knows it by. */
export function refuse(file: string | undefined, message: string, hint: string, line?: number): never {
  throw new SwarmError('input', { file, line, message, hint });
}

/** Runs `step`, and moves an input error into `problems` so that the user sees all of them at once. */
export async function gather<T>(problems: Problem[], step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof SwarmError) || error.kind !== 'input') throw error;
    problems.push(...error.problems);
    return undefined;
  }
}
