import { openContext } from '../attempt/context.js';
import { redactRecord } from '../attempt/redact-record.js';
import { requireTools } from '../attempt/required-tools.js';
import { reviewOrder } from '../attempt/review-order.js';
import { storedClaim } from '../claim/stored.js';
import type { Check } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { judge, workToJudge } from '../judge/judge.js';
import { review } from '../judge/review/review.js';
import { weighReview } from '../judge/review/weigh.js';
import { newMark } from '../process/mark.js';
import type { RunView } from '../publish/views.js';
import { failFast } from '../shell/script.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import { findTask } from '../store/select.js';
import { emptyDetail } from '../task/attempt.js';
import { answerCommand, questionsOf } from '../task/task.js';
import * as transitions from '../task/transitions.js';
import { changeVerdict, savedWork } from '../worker/settled.js';
import { logsFolder } from '../worktree/places.js';
import { withKeptSlots } from '../worktree/pool.js';

export interface VerifyOptions extends ProjectOptions {
  task: string;
  /** Further checks, for this verdict only. */
  checks?: string[];
  signal?: AbortSignal;
}

/** Judges the attempt that stands for a settled task again, with no author. The new verdict replaces the old one, either way. */
export function verify(options: VerifyOptions): Promise<RunView> {
  return withProject({ ...options, patient: true }, async (project) => {
    const { repo, store } = project;
    const task = await findTask(store, options.task);
    const attempt = await savedWork(project, task);
    if (questionsOf(task).length > 0) {
      const message = `${task.id} stopped with a question, so it has no finished work to judge`;
      throw new SwarmError('input', { message, hint: `Answer it: ${answerCommand(task)}` });
    }
    const extra = (options.checks ?? []).map((run): Check => ({ run: failFast(run), source: 'task' }));
    const settings = { ...task.settings, checks: [...task.settings.checks, ...extra] };
    await requireTools({ ...settings, agents: [] }, repo.cwd);
    const detail = (await store.detail(task.id, attempt.number)) ?? emptyDetail();
    if (!detail.finished || (attempt.outcome === 'limited' && !attempt.reachedReview)) {
      const message = `The last attempt at ${task.id} did not finish, so it has no report to judge`;
      const hint = `Retry it, or take the work as it is: swarm accept ${task.id} -m WHY`;
      throw new SwarmError('input', { message, hint });
    }

    const signal = options.signal ?? new AbortController().signal;
    const place = { attempt: attempt.number, mark: newMark(), logs: logsFolder(repo, task.id, attempt.number), signal };
    const context = { ...(await openContext(repo, { ...task, settings }, place)), measuresAgain: true };
    const commits = { start: attempt.start, commit: attempt.snapshot.commit };
    const authorMs = Date.parse(attempt.endedAt ?? attempt.startedAt) - Date.parse(attempt.startedAt);
    const submission = { ...workToJudge(task, commits, detail), claim: storedClaim(attempt, detail), authorMs };
    const text = await store.text(task.id);
    const { ending, measured } = await withKeptSlots(repo, async () => {
      const { ending, detail: measured, forReview } = await judge(context, submission);
      const order = await reviewOrder(repo, task, text, attempt.snapshot);
      if (!forReview || !order) return { ending, measured };
      // The commit is the same, so what a reviewer has said of it still holds.
      if (attempt.review && attempt.review.verdict !== 'unavailable') {
        const given = { task: context.redact(order.task), allow: settings.allow };
        return { ending: weighReview(forReview, attempt.review, given), measured };
      }
      return { ending: await review(context, order, { ...forReview, ...measured, ...commits }), measured };
    });
    if (ending.outcome === 'setup_failed' || ending.outcome === 'limited')
      throw new SwarmError('missing', { message: `${task.id}: ${ending.cause}` });
    if (ending.outcome === 'rejected' && task.state.kind === 'completed' && task.state.proof !== 'accepted') {
      const back = extra.length > 0 ? ` --check is not kept, so this judges it without: swarm verify ${task.id}` : '';
      project.notice(
        `${task.name} is no longer completed, and loses its branch. Its work stays in ${attempt.snapshot.ref}.${back}`,
      );
    }
    const shown = redactRecord(ending, { ...detail, ...measured }, context.redact);
    return changeVerdict(project, task, transitions.rejudge(shown.ending), shown.detail);
  });
}
