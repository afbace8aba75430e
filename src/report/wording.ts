import prettyMs from 'pretty-ms';
import type { Diffstat } from '../git/compare.js';
import type { Proof } from '../task/attempt.js';
import type { TaskSummary, Wait } from '../task/task.js';

export const proofMeaning: Record<Proof, string> = {
  proven: 'a check fails without the change and passes with it',
  checked: 'the checks pass',
  unchecked: 'the files match the report, but no check passed',
  accepted: 'a person overruled the verdict',
};

/** The state with its qualifier, as in `completed (checked)`. */
export function outcomeOf({ state }: TaskSummary): string {
  if (state.kind === 'completed') return `completed (${state.proof})`;
  if (state.kind === 'failed') return `failed (${state.reason})`;
  return state.kind === 'running' ? `running (${state.cancelling ? 'cancelling' : state.step})` : 'queued';
}

export function describeWait({ why, until }: Wait): string {
  return until === undefined ? why : `${why}, until ${until}`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** As in `3 passed, 1 failed`. What there is none of is left out. */
export function tally(counts: Record<string, number>): string {
  return Object.entries(counts)
    .flatMap(([name, amount]) => (amount > 0 ? `${amount} ${name}` : []))
    .join(', ');
}

export function describeDiffstat({ files, insertions, deletions }: Diffstat): string {
  return `${count(files, 'file')} +${insertions} -${deletions}`;
}

export function describeDuration(ms: number): string {
  return prettyMs(Math.max(1000, ms), { unitCount: 2, secondsDecimalDigits: 0 });
}

/** An unnamed project goes by its clone's id: the folder's name, and a hash. */
const cloneHash = /-[0-9a-f]{12}$/;

/** What a person calls a project: without the hash, unless another of `projects` would then look the same. */
export function projectLabel(project: string, projects: string[]): string {
  const short = project.replace(cloneHash, '');
  return projects.some((other) => other !== project && other.replace(cloneHash, '') === short) ? project : short;
}

/** A land branch that waits to be merged. */
export interface WaitingBranch {
  branch: string;
  onto: string;
  /** Ids. */
  tasks: string[];
  /** Fast-forwards `onto` to it. */
  command: string;
  pullRequest: string | null;
}

/** What a land branch has, and the step that takes it. */
export function describeWaiting(waiting: WaitingBranch): { text: string; next: string } {
  const { branch, onto, tasks, command, pullRequest } = waiting;
  return {
    text: `${branch} waits to be merged, with ${count(tasks.length, 'task')} on top of ${onto}`,
    next: pullRequest ?? command,
  };
}

export function unsignedLine(why: string): string {
  return `The commits are unsigned, so the command below signs them first. Signing failed: ${why}`;
}

/** As in `a, b, c and 2 more`. */
export function listed(names: string[], most = 3): string {
  const shown = names.slice(0, most).map((name) => name.slice(0, 120));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** The first `most` lines, and one that counts the rest. */
export function firstLines(lines: string[], most: number): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : lines;
}
