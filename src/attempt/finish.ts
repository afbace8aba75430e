import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../error/swarm-error.js';
import { compare } from '../git/compare.js';
import { encryptedFindings } from '../judge/encrypted-files.js';
import { addedLineFindings, readSuspectLines, stillSecret } from '../judge/lines/added-lines.js';
import type { Publisher } from '../publish/publisher.js';
import { noteBlockedCheck } from '../store/blocked-checks.js';
import { holdAgent } from '../store/holds.js';
import { noteUsage } from '../store/runs.js';
import { send } from '../store/transfer.js';
import type { Attempt, AttemptDetail, Ending, Snapshot } from '../task/attempt.js';
import { describeHold, holdKey, needsAlert } from '../task/hold.js';
import { addedSecret } from '../task/policy.js';
import { commitMessage, currentAttempt, type Owner, snapshotRef, type Task } from '../task/task.js';
import { advance, conclude } from '../task/transitions.js';
import { totalUsage } from '../task/usage.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import type { ChangedPaths } from '../worktree/drift.js';
import { diskIsFull } from '../worktree/places.js';
import type { Lease } from '../worktree/pool.js';
import { saveWork } from '../worktree/save.js';
import { forgetWorktree, type SaveJob } from '../worktree/worktree.js';
import { keptCommands, readAuthorLog, relayOf, withUsage } from './agent-log.js';
import { endedBy, endings } from './endings.js';
import { withKeptWork } from './kept-work.js';
import { redactDetail, redactRecord } from './redact-record.js';

export interface Ended {
  task: Task;
  owner: Owner;
  ending: Ending;
  detail: AttemptDetail;
  context?: AttemptContext;
  /** Absent if the worktree is another process's. */
  lease?: Lease;
  /** The snapshot, if it has been taken and the worktree given back. */
  saved?: Snapshot;
}

/** Every attempt of a worker ends here: saves the work, adds usage, diff and relay, redacts, and records the ending. */
export async function finish(
  recorder: Publisher & { stopping?: AbortSignal },
  ended: Ended,
): Promise<Task | undefined> {
  const { task, owner, detail, context, lease } = ended;
  const attempt = currentAttempt(task);
  // What fails on a full disk says nothing about the task.
  const spoiled = ['crashed', 'rejected', 'setup_failed'].includes(ended.ending.outcome) && diskIsFull(recorder.repo);
  let ending: Ending = { ...ended.ending, ...(spoiled && endings.diskFull) };
  try {
    const snapshot = ended.saved ?? (await saveAttempt(recorder, task));
    if (lease && !ended.saved) forgetWorktree(attempt.worktree);
    ending = { ...ending, snapshot, findings: await withKeptWork(recorder.repo, task, ending) };
  } catch (error) {
    await lease?.abandon();
    const cause = `the work could not be saved, and stays in ${attempt.worktree} (${messageOf(error).split('\n')[0]})`;
    ending = endedBy('setup_failed', cause);
  }
  await describeWork(recorder, ended, ending).catch(recorder.onError);
  const shown = context ? redactRecord(ending, detail, context.redact) : { ending, detail };
  await tellOfBlockedCheck(recorder, task, shown.ending).catch(recorder.onError);
  return recorder.record(task.id, conclude(owner, shown.ending), shown.detail);
}

/** Stores all that another worker needs to go on from the review, should this one die. */
export async function saveForReview(
  recorder: Publisher,
  context: AttemptContext,
  { task, owner, detail }: Pick<Ended, 'task' | 'owner' | 'detail'>,
): Promise<void> {
  const ending = detail.awaitingReview?.ending;
  if (ending?.snapshot) ending.snapshot = await shareSnapshot(recorder, task, context, ending.snapshot);
  await recorder.record(task.id, advance(owner, 'review'), redactDetail(detail, context.redact));
}

async function shareSnapshot(
  recorder: Publisher,
  task: Task,
  context: AttemptContext | undefined,
  snapshot: Snapshot,
): Promise<Snapshot> {
  const withheld = recorder.store.shared ? await reasonToKeepPrivate(context, snapshot.commit) : undefined;
  return { ...snapshot, stranded: withheld ?? (await send(recorder, snapshot.commit, [task.pinned])) };
}

async function tellOfBlockedCheck(
  recorder: Publisher,
  task: Task,
  { blockedCheck, cause, outcome }: Ending,
): Promise<void> {
  if (outcome === 'verified') await noteBlockedCheck(recorder.store, task, undefined);
  if (blockedCheck === undefined) return;
  await recorder.alert(`check-${task.run}-${blockedCheck.id}`, `${task.name} cannot be judged: ${cause}`);
  if (blockedCheck.general) await noteBlockedCheck(recorder.store, task, cause);
}

/** On a full disk it waits for room, since the work exists nowhere else. */
export async function saveAttempt(
  recorder: Publisher & { stopping?: AbortSignal },
  task: Task,
  changedPaths?: ChangedPaths,
): Promise<Snapshot> {
  const attempt = currentAttempt(task);
  for (;;) {
    try {
      return await saveWork(recorder.repo, attempt.worktree, saveJobOf(task, attempt), changedPaths);
    } catch (error) {
      if (!diskIsFull(recorder.repo) || recorder.stopping?.aborted !== false) throw error;
      await recorder.alert(`disk-${recorder.repo.clone}`, 'The disk is full, so work cannot be saved. Free some space');
      await sleep(1000);
    }
  }
}

/** Fills in the ending and the detail from the snapshot and the agent's log, and acts on a limit. */
async function describeWork(recorder: Publisher, { task, detail, context }: Ended, ending: Ending): Promise<void> {
  const { repo, store } = recorder;
  const attempt = currentAttempt(task);
  const { snapshot, outcome } = ending;
  if (ending.limit) {
    const agent = ending.review?.agent ?? attempt.agent;
    const hold = await holdAgent(store, agent, ending.limit);
    const text = `${describeHold(agent, hold)} (${hold.message})`;
    if (needsAlert(hold)) await recorder.alert(holdKey(agent, hold), text);
  }
  if (snapshot) {
    ending.snapshot = await shareSnapshot(recorder, task, context, snapshot);
    if (outcome !== 'verified')
      ({ changes: detail.changes, diffstat: ending.diffstat } = await compare(repo, task.base, snapshot.commit));
  }
  if (context) {
    const log = await readAuthorLog(context);
    Object.assign(ending, await withUsage(ending, context));
    await noteUsage(store, task, totalUsage([ending.usage, ending.reviewCost?.usage]));
    detail.commands = outcome === 'verified' ? undefined : keptCommands(detail.commands, log.commands);
    // An agent that was refused at once has nothing to tell, and the relay before it still holds.
    if (log.worked) detail.relay = await relayOf(context, attempt.worktree);
  }
}

export function saveJobOf(task: Task, { number, start, mark }: Attempt): SaveJob {
  const allowsSecrets = task.settings.allow.includes('secrets');
  return { ref: snapshotRef(task, number), base: task.base, start, message: commitMessage(task), mark, allowsSecrets };
}

/** Why a snapshot must not leave its clone, if so. It is searched here, since an attempt may end before judging. */
export async function reasonToKeepPrivate(
  context: AttemptContext | undefined,
  commit: string,
): Promise<string | undefined> {
  if (context === undefined) return 'it could not be searched for secrets';
  const [lines, knownSecrets] = await Promise.all([readSuspectLines(context, commit), stillSecret(context)]);
  const allowSecrets = context.task.settings.allow.includes('secrets');
  const findings = [
    ...addedLineFindings(lines, { knownSecrets, allowSecrets }),
    ...(await encryptedFindings(context, commit)),
  ];
  return addedSecret({ findings }) ? 'it holds a secret' : undefined;
}
