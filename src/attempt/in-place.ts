import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { changesBetween } from '../git/compare.js';
import { commitTree } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { AttemptDetail, Ending } from '../task/attempt.js';
import { commitMessage, currentAttempt, type Task } from '../task/task.js';
import { worktreeInPlace } from '../worktree/create.js';
import { readEncrypted } from '../worktree/encrypted.js';
import { logsFolder } from '../worktree/places.js';
import { leaseSlot, withKeptSlots } from '../worktree/pool.js';
import { listIgnored } from '../worktree/provisioned.js';
import { snapshotTree } from '../worktree/snapshot.js';
import { withUsage } from './agent-log.js';
import { openContext } from './context.js';
import { endedBy } from './endings.js';
import { endingOf } from './failure.js';
import { redactRecord } from './redact-record.js';
import { attemptSteps, type Workplace } from './steps.js';

export interface InPlaceJob {
  repo: Repository;
  /** Running, with `base` at HEAD. */
  task: Task;
  text: string;
  /** The status and handoff files. */
  ownFiles: string[];
  signal: AbortSignal;
}

/** One judged attempt in the user's own worktree. What was uncommitted before it began is not the agent's work. */
export async function attemptInPlace(
  { repo, task, text, ownFiles, signal }: InPlaceJob,
  detail: AttemptDetail,
): Promise<Ending> {
  const attempt = currentAttempt(task);
  const logs = logsFolder(repo, task.id, attempt.number);
  const aside = join(logs, 'aside');
  await mkdir(aside, { recursive: true, mode: 0o700 });
  try {
    const encrypted = task.settings.allow.includes('secrets') ? undefined : await readEncrypted(repo, task.base);
    const own = { ...(await worktreeInPlace(repo, task.base, aside, ownFiles)), encrypted };
    const before = async (): Promise<string> =>
      commitTree(repo, await snapshotTree(own), [task.base], 'Before the attempt');
    // The user's encrypted files may hold text that is not committed yet.
    const uncommitted = encrypted && (await readEncrypted(repo, await before()));
    if (encrypted && uncommitted) {
      const secrets = [...encrypted.secrets, ...uncommitted.secrets];
      own.encrypted = { ...encrypted, secrets, digests: [...encrypted.digests, ...uncommitted.digests] };
    }
    const base = await before();
    const context = await openContext(repo, { ...task, base }, { mark: attempt.mark, logs, signal });
    const place: Workplace = {
      open: async () => ({ worktree: { ...own, start: base } }),
      save: async (worktree) => {
        const tree = await snapshotTree(worktree);
        const commit = await commitTree(repo, tree, [base], commitMessage(task));
        detail.changes = await changesBetween(repo, base, commit);
        return { snapshot: { tree, commit }, ignored: await listIgnored({ ...worktree, index: join(aside, 'index') }) };
      },
      // The user's own files are the result here, so the agent gets a copy.
      revisit: async (_, { commit }, use) => {
        const lease = await leaseSlot(repo);
        return lease.slot
          .open(commit, undefined, { lfs: task.settings.lfs, pinned: task.base })
          .then(use)
          .finally(lease.release);
      },
    };
    const job = { task: { ...task, base }, text, history: { earlier: [], needs: [] }, place };
    const ending = await withKeptSlots(repo, () => attemptSteps(context, job, detail)).catch((error) =>
      signal.aborted ? endedBy('cancelled', 'stopped by a signal') : endingOf(error, context.redact),
    );
    // With no queue to wait in, a limit is the end.
    const shown = redactRecord(await withUsage(ending, context), detail, context.redact);
    Object.assign(detail, shown.detail);
    return { ...shown.ending, outcome: ending.outcome === 'limited' ? 'agent_unavailable' : ending.outcome };
  } finally {
    await rm(aside, { recursive: true, force: true });
  }
}
