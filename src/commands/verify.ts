import { openContext } from '../attempt/context.js';
import { redactRecord } from '../attempt/redact-record.js';
import { requireTools } from '../attempt/requirements.js';
import type { Check } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { judge } from '../judge/judge.js';
import { newMark } from '../process/mark.js';
import { withPublisher } from '../publish/publisher.js';
import { type RunView, runView } from '../publish/views.js';
import { failFast } from '../shell/script.js';
import { findTask } from '../store/find-task.js';
import { type Project, type ProjectOptions, withProject } from '../store/project.js';
import { requireWork } from '../store/transfer.js';
import { type Attempt, type AttemptDetail, emptyDetail, type Snapshot } from '../task/attempt.js';
import { isSettled, type Task } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { ensureWorker } from '../worker/background.js';
import { logsFolder } from '../worktree/places.js';
import { withKeptSlots } from '../worktree/pool.js';
import { reviveDependents } from './retry.js';

export interface VerifyOptions extends ProjectOptions {
  task: string;
  /** Further checks, for this verdict only. */
  checks?: string[];
  signal?: AbortSignal;
}

/** Judges a settled task's last attempt again, with no agent. The new verdict replaces the old one, either way. */
export function verify(options: VerifyOptions): Promise<RunView> {
  return withProject({ ...options, patient: true }, async (project) => {
    const { repo, store } = project;
    const task = await findTask(store, options.task);
    const attempt = await lastWork(project, task);
    const extra = (options.checks ?? []).map((run): Check => ({ run: failFast(run), source: 'task' }));
    const settings = { ...task.settings, checks: [...task.settings.checks, ...extra] };
    await requireTools({ ...settings, agents: [] }, repo.cwd);
    const detail = (await store.detail(task.id, attempt.number)) ?? emptyDetail();
    if (!detail.finished) {
      const hint = `Retry it, or take the work as it is: swarm accept ${task.id} -m WHY`;
      throw new SwarmError('input', {
        message: `The last attempt at ${task.id} did not finish, so it has no report to judge`,
        hint,
      });
    }

    const signal = options.signal ?? new AbortController().signal;
    const place = { attempt: attempt.number, mark: newMark(), logs: logsFolder(repo, task.id, attempt.number), signal };
    const context = await openContext(repo, { ...task, settings }, place);
    const work = {
      answer: detail.answer,
      start: attempt.start,
      commit: attempt.snapshot.commit,
      claimedEarlier: detail.claimed,
    };
    const seen = { text: await store.text(task.id), commands: detail.commands, ignored: detail.ignored ?? [] };
    const worktrees = task.attempts.map(({ worktree }) => worktree);
    const { ending, detail: measured } = await withKeptSlots(repo, () =>
      judge(context, { ...work, ...seen, worktrees }),
    );
    if (ending.outcome === 'setup_failed') throw new SwarmError('missing', { message: `${task.id}: ${ending.cause}` });
    if (ending.outcome === 'rejected' && task.state.kind === 'completed' && task.state.proof !== 'accepted') {
      const back = extra.length > 0 ? ` --check is not kept, so this judges it without: swarm verify ${task.id}` : '';
      project.notice(
        `${task.name} is no longer completed, and loses its branch. Its work stays in ${attempt.snapshot.ref}.${back}`,
      );
    }
    const shown = redactRecord(ending, { ...detail, ...measured }, context.redact);
    return settle(project, task, transitions.rejudge(shown.ending), shown.detail);
  });
}

/** Overrules a failure: the last attempt's work becomes the result, with the proof `accepted`. */
export function accept(options: ProjectOptions & { task: string; why: string }): Promise<RunView> {
  if (options.why.trim() === '') {
    return Promise.reject(
      new SwarmError('input', { message: 'Say why you accept it', hint: 'For example: -m "The test is wrong"' }),
    );
  }
  return withProject(options, async (project) => {
    const task = await findTask(project.store, options.task);
    if (task.state.kind === 'completed') throw new SwarmError('input', { message: `${task.id} has already completed` });
    const { diffstat, outcome } = await lastWork(project, task);
    if (diffstat?.files === 0 && outcome !== 'rejected') {
      throw new SwarmError('input', {
        message: `The last attempt at ${task.id} changed nothing, so there is nothing to accept`,
      });
    }
    return settle(project, task, transitions.accept(project.redact(options.why.trim())));
  });
}

async function lastWork(project: Project, task: Task): Promise<Attempt & { snapshot: Snapshot }> {
  const attempt = task.attempts.at(-1);
  if (!isSettled(task))
    throw new SwarmError('input', {
      message: `${task.id} is still ${task.state.kind}`,
      hint: 'Wait for it, or cancel it',
    });
  if (!attempt?.snapshot) throw new SwarmError('input', { message: `${task.id} has no saved work` });
  await requireWork(project, task);
  return { ...attempt, snapshot: attempt.snapshot };
}

function settle(
  project: Project,
  task: Task,
  transition: transitions.Transition,
  detail?: AttemptDetail,
): Promise<RunView> {
  return withPublisher(project, async (recorder) => {
    const settled = await recorder.record(task.id, transitions.unlessChanged(task, transition), detail);
    if (settled === undefined)
      throw new SwarmError('input', { message: `${task.id} changed meanwhile`, hint: 'Run the command again' });
    if (settled.state.kind === 'completed' && (await reviveDependents(recorder, [settled])).length > 0)
      await ensureWorker(project);
    return runView(project, settled.run, [settled]);
  });
}
