import { describeProblem, type ErrorKind, SwarmError } from '../../error/swarm-error.js';

/** `input` and `missing` are as for errors. `failing` is a project check that fails on the base. */
export type Status = 'ok' | 'warning' | 'failing' | ErrorKind;

/** One thing that the doctor looked at. */
export interface Result {
  name: string;
  status: Status;
  detail: string;
  fix?: string;
  /** The end of what a failed command printed. */
  output?: string;
}

export function fine(name: string, detail: string): Result {
  return { name, status: 'ok', detail };
}

/** Runs a probe. What it throws for the user to fix becomes its results, so that the other probes still run. */
export async function examine(name: string, probe: () => Promise<string | Result[]>): Promise<Result[]> {
  try {
    const found = await probe();
    return typeof found === 'string' ? [fine(name, found)] : found;
  } catch (error) {
    if (!(error instanceof SwarmError)) throw error;
    const status = error.kind;
    return error.problems.map(({ hint: fix, ...problem }) => ({ name, status, detail: describeProblem(problem), fix }));
  }
}
