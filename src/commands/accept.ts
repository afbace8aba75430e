import { SwarmError } from '../error/swarm-error.js';
import { checkoutOf } from '../git/branches.js';
import { findCommit } from '../git/refs.js';
import { landedAmong } from '../land/landed.js';
import { type Completed, fixFingerprint } from '../land/landing.js';
import type { RunView } from '../publish/views.js';
import { type Project, type ProjectOptions, withProject } from '../store/project.js';
import { findTask } from '../store/select.js';
import { revisionOf } from '../store/successors.js';
import { isContender, lastAttempts } from '../task/best-candidate.js';
import { branchName, changedSomething, decidingNumber, isSettled, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { changeVerdict, savedWork } from '../worker/settled.js';

export interface AcceptOptions extends ProjectOptions {
  task: string;
  /** Only a verified candidate needs none. */
  why?: string;
  /** Default: the last, or the best of a task's candidates. */
  attempt?: number;
  /** Stands for that candidate's last attempt. */
  candidate?: number;
}

/**
 * Makes an attempt's work the result. A verified candidate keeps its own proof and readiness, and may take the place of
 * the one that won. Any other work overrules a verdict, and gets the proof `accepted`.
 */
export function accept(options: AcceptOptions): Promise<RunView> {
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    const wanted = wantedAttempt(task, options);
    if (task.state.kind === 'completed') {
      await requireReplaceable(project, task as Completed);
      const present = decidingNumber(task);
      if ((wanted ?? present) === present)
        refuse(`${task.id} has already completed, with attempt ${present}`, 'Take another with --candidate N');
    }
    const attempt = await savedWork(project, task, wanted);
    const { number, diffstat, outcome, candidate, snapshot } = attempt;
    // A second verdict takes a result away, but not what was built on it.
    const former = task.state.kind === 'failed' && candidate && task.formerResults?.at(-1)?.commit;
    if (former && former !== snapshot.commit) await requireNothingBuiltOn(project, task, former);
    const why = project.redact(options.why?.trim() ?? '');
    if (isContender(task, attempt)) return changeVerdict(project, task, transitions.take(number, why));
    if (why === '') refuse('Say why you accept it', 'For example: -m "The test is wrong"');
    if (diffstat?.files === 0 && outcome !== 'rejected')
      refuse(`Attempt ${number} at ${task.id} changed nothing, so there is nothing to accept`);
    return changeVerdict(project, task, transitions.accept(why, number));
  });
}

function wantedAttempt(task: Task, { attempt, candidate }: AcceptOptions): number | undefined {
  if (candidate === undefined) return attempt;
  if (attempt !== undefined) refuse('Give either --attempt or --candidate');
  const started = lastAttempts(task);
  const last = started.find((one) => one.candidate === candidate);
  return last?.number ?? refuse(`${task.id} has no candidate ${candidate}; it has had ${started.length}`);
}

/** Another candidate can take the result's place only while nothing rests on that result. */
export async function requireReplaceable(project: Project, task: Completed): Promise<void> {
  const { id, supersededBy, cleaned } = task;
  if (lastAttempts(task).length < 2) refuse(`${id} has already completed`);
  if (supersededBy) refuse(`${supersededBy} has taken the place of ${id}`);
  if (cleaned === 'dropped') refuse(`The work of ${id} was dropped`);
  const revise = `Revise it instead: swarm retry ${id} -m "what to change"`;
  if (changedSomething(task) && (await landedAmong(project.repo, [task])).has(id)) refuse(`${id} has landed`, revise);
  await requireNothingBuiltOn(project, task, task.state.commit);
}

async function requireNothingBuiltOn({ repo, store }: Project, task: Task, result: string): Promise<void> {
  const { id, state } = task;
  const branch = branchName(task);
  const tip = await findCommit(repo, `refs/heads/${branch}`);
  if ((tip && tip !== result) || (await checkoutOf(repo, branch)))
    refuse(`The branch ${branch} is checked out or has commits of yours`, 'Switch away from it, or rename it');
  const successors = [await revisionOf(store, task), await store.lastSubmittedAs(fixFingerprint(id))];
  const started = (await store.dependentsOf(id)).filter(({ attempts }) => attempts.length > 0);
  const builder = [...successors, ...started].find((other) => other && other.cleaned !== 'dropped');
  if (builder) {
    const stop = isSettled(builder) ? 'Drop' : 'Cancel and drop';
    const which = state.kind === 'completed' ? 'present' : 'former';
    refuse(`${builder.id} builds on the ${which} result of ${id}`, `${stop} it first, and submit it again afterwards`);
  }
}

function refuse(message: string, hint?: string): never {
  throw new SwarmError('input', { message, hint });
}
