import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../agents/run.js';
import { askAgain, questionsIn } from '../claim/ask-again.js';
import { messageFor, recentSubjects, takeCommitMessage } from '../claim/commit-message.js';
import { canStand, isInDoubt } from '../claim/doubt.js';
import { compareFiles } from '../claim/files.js';
import { readReport } from '../claim/read-report.js';
import { changesBetween } from '../git/compare.js';
import { treeOf } from '../git/files.js';
import { judge, workToJudge } from '../judge/judge.js';
import { type ReviewOrder, review } from '../judge/review/review.js';
import { oneLine } from '../report/markdown.js';
import type { AttemptDetail, Ending, Snapshot } from '../task/attempt.js';
import { agentOf, currentAttempt, modelOf, type Task } from '../task/task.js';
import { type AttemptContext, timed } from '../worktree/attempt-context.js';
import type { SetUpWorktree } from '../worktree/set-up.js';
import { editedSubmodules } from '../worktree/submodules.js';
import type { Worktree } from '../worktree/worktree.js';
import { readAuthorLog } from './agent-log.js';
import { hideNewPlainText } from './context.js';
import { endedBy } from './endings.js';
import { setupFailed, submodulesEdited } from './failure.js';
import type { History } from './history.js';
import { buildPrompt } from './prompt.js';
import { reviewOrder } from './review-order.js';

const mostIgnoredKept = 200;
const longestAnswer = 4000;

/** Where an attempt's agent works: a worker's worktree, or the user's own under `swarm exec`. */
export interface Workplace {
  open(): Promise<SetUpWorktree>;
  /** Saves what the agent left, once all of its processes are gone. `ignored` is what no commit can hold. */
  save(worktree: Worktree): Promise<{ snapshot: Snapshot; ignored: string[] }>;
  /** Gives the saved work another commit message. */
  reword?(message: string): Promise<Snapshot | undefined>;
  /** Gives `use` a worktree that has the saved work, and in which no change counts any more. */
  revisit<T>(worktree: Worktree, snapshot: Snapshot, use: (worktree: Worktree) => Promise<T>): Promise<T>;
  /** Gives back the slot, so that the checks can reuse it, and the seat, so that the next agent starts. */
  leave?(): Promise<void>;
  beforeAgent?(worktree: Worktree): Promise<unknown>;
  beforeJudging?(): Promise<unknown>;
  /** The agents that are held or missing. */
  unavailableAgents?(): Promise<string[]>;
  /** Stores `detail`, so that a later attempt can go on from the review. The signal aborts once a budget is spent. */
  beforeReview?(): Promise<AbortSignal>;
  takeSeat?: ReviewOrder['takeSeat'];
}

interface AttemptJob {
  task: Task;
  text: string;
  history: History;
  place: Workplace;
}

/**
 * An attempt, from worktree to verdict. `detail` is filled in step by step, so that what was learned is still there
 * if a later step throws.
 */
export async function attemptSteps(context: AttemptContext, job: AttemptJob, detail: AttemptDetail): Promise<Ending> {
  const { repo } = context;
  const { task, text, history, place } = job;
  const reword = async (): Promise<Snapshot | undefined> =>
    place.reword?.(messageFor(task, detail.claim?.commit_message, context.redact));
  if (detail.awaitingReview) await reword();
  // The last attempt was cut short in its review, which is no reason to run the author again.
  const resumed = await reviewStep(context, job, detail);
  if (resumed) return resumed;

  const agent = agentOf(task, currentAttempt(task));
  const author = { agent, model: modelOf(task, currentAttempt(task)) };

  const { worktree, failure: brokenSetup } = await place.open();
  const { cwd, start } = worktree;
  // On an earlier attempt's work, a failing set-up is for the agent to mend.
  if (brokenSetup && (await treeOf(repo, start)) === (await treeOf(repo, task.base)))
    return setupFailed(brokenSetup, detail);

  await place.beforeAgent?.(worktree);
  const subjects = await recentSubjects(repo, task.pinned);
  const prompt = buildPrompt({
    ...history,
    task,
    text,
    worktree: cwd,
    start,
    subjects,
    brokenSetup: brokenSetup?.output,
  });
  const work = await timed(context, 'agent', () =>
    run(context, { ...author, worktree, role: 'author', access: 'write', prompt }),
  );
  Object.assign(detail, { answer: work.answer, errorTail: work.stderr, finished: !work.failure });

  const hasSubmodules = existsSync(join(cwd, '.gitmodules'));
  let { snapshot, ignored } = await place.save(worktree);
  await hideNewPlainText(context, snapshot.commit);
  detail.answer = work.answer = context.redact(work.answer);
  detail.errorTail = context.redact(work.stderr);
  detail.ignored = ignored.slice(0, mostIgnoredKept);
  context.signal.throwIfAborted();
  if (work.failure) return { ...work.failure, findings: [], snapshot };
  const edited = hasSubmodules ? await editedSubmodules(repo, task.base, snapshot.commit) : [];
  if (edited.length > 0) return { ...submodulesEdited(edited, detail), snapshot };

  // From here on no budget stops the attempt: finished work is judged whatever it cost.
  await place.beforeJudging?.();
  const log = await readAuthorLog(context);
  const commands = log.commands && [...(detail.commands ?? []), ...log.commands];
  const toJudge = { ...workToJudge(task, { start, commit: snapshot.commit }, detail), ignored, commands };
  const report = readReport(work.answer);
  detail.changes = await changesBetween(repo, task.base, snapshot.commit);
  const files = { ...toJudge, changes: detail.changes, changedSinceStart: [], tree: [] };
  const plain = report && !isInDoubt(report, files, commands) ? report.claim : undefined;
  // A blocked agent is asked again too, since only the JSON report has a field for questions.
  if (plain && plain.outcome !== 'blocked') {
    detail.claim = plain;
  } else {
    const second = await place.revisit(worktree, snapshot, (worktree) =>
      timed(context, 'agent', () => askAgain(context, { ...author, worktree, text, work })),
    );
    // Only a limit ends the attempt here. After a crash, the next one would start from the base, without the work.
    if (second.failure?.outcome === 'limited') return { ...second.failure, findings: [], snapshot };
    const standing = second.claim ?? (report && canStand(report, files, commands) ? report.claim : undefined);
    detail.claim = plain ? { ...plain, questions: second.claim?.questions } : standing;
    toJudge.whyNoClaim = second.why;
  }
  if (detail.claim) detail.claim.commit_message ||= takeCommitMessage(work.answer).message;
  detail.claimed = [...new Set([...detail.claimed, ...compareFiles(detail.claim?.files ?? [], files).covered])];
  snapshot = (await reword()) ?? snapshot;
  const questions = questionsIn(detail.claim, context.redact);
  if (questions.length > 0) return { ...endedBy('question', questions.join(' ')), questions, snapshot };
  await place.leave?.();

  const claimed = { ...toJudge, commit: snapshot.commit, claim: detail.claim, authorMs: work.durationMs };
  const onChecked = (checks: AttemptDetail['checks']): void => void Object.assign(detail, { checks });
  const { ending, detail: measured, forReview } = await judge(context, { ...claimed, onChecked });
  Object.assign(detail, measured);
  const answer = detail.changes.length === 0 ? detail.claim?.summary.slice(0, longestAnswer) : undefined;
  const told = { snapshot, answer, risk: oneLine(detail.claim?.risks[0] ?? '', 300) || undefined };
  if (forReview && toJudge.isReviewed)
    detail.awaitingReview = { ...forReview, ending: { ...forReview.ending, ...told } };
  return (await reviewStep(context, job, detail)) ?? { ...ending, ...told };
}

/** `undefined` if no work awaits a review. */
async function reviewStep(
  context: AttemptContext,
  { task, text, place }: AttemptJob,
  detail: AttemptDetail,
): Promise<Ending | undefined> {
  const work = detail.awaitingReview;
  const snapshot = work?.ending.snapshot;
  const order = snapshot && (await reviewOrder(context.repo, task, text, snapshot, await place.unavailableAgents?.()));
  if (!work || !snapshot || !order) return undefined;
  await place.leave?.();
  const measured = { ...detail, ...work, commit: snapshot.commit };
  return {
    ...(await review(context, { ...order, onStart: place.beforeReview, takeSeat: place.takeSeat }, measured)),
    snapshot,
  };
}
