import { tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import type { Task } from '../task/task.js';
import type { Source } from './across-projects.js';
import { readDocument, writeDocument } from './documents.js';

/** Workers' clocks differ, and each stamps its own writes. */
const clockSlackMs = 10 * 60_000;

/**
 * What a clone's last report left undecided, so that the next one reads only those tasks and the ones that changed
 * since. It is a cache: without it, every task that has not been cleaned is read.
 */
interface LastLook {
  format: 1;
  at: number;
  ids: string[];
  /** Commits in which results were seen to have landed. If one leaves the user's branches, those are undecided again. */
  tips: string[];
}

/** The tasks that a report has to consider. */
export interface Look {
  /** The latest run, all that is unsettled or may need a decision, and what changed since that run began. */
  tasks: Task[];
  /** Whether a task is to be shown even if it needs no decision. */
  isRecent(task: Task): boolean;
  /** Stores what the report found, for the next one. */
  remember(undecided: string[], landedIn: string[]): Promise<void>;
}

export async function lookForUndecided({ store, repo }: Source): Promise<Look> {
  const at = Date.now();
  const key: ['undecided', string] = ['undecided', repo?.clone ?? ''];
  const [stored, latest, unsettled] = await Promise.all([
    readDocument<LastLook>(store, key),
    store.latestRun(),
    store.idsIn('unsettled'),
  ]);
  const last = stored?.format === 1 && stored.at <= at && (await areOnBranches(repo, stored.tips)) ? stored : undefined;
  const began = latest.ids[0] ? Date.parse((await store.get(latest.ids[0])).submittedAt) : at;
  const since = Math.min(began, (last?.at ?? at) - clockSlackMs);
  const older = last?.ids ?? (await store.idsBetween('retained', 0, Number.MAX_SAFE_INTEGER));
  const changed = await store.idsBetween('updated', since, Number.MAX_SAFE_INTEGER);
  return {
    tasks: await store.getAll([...new Set([...latest.ids, ...unsettled, ...older, ...changed])]),
    // Cleaning changes a record too, and is no news.
    isRecent: ({ run, cleaned, updatedAt, attempts }) =>
      run === latest.run || Date.parse((cleaned ? attempts.at(-1)?.endedAt : updatedAt) ?? '') >= began,
    remember: async (ids, landedIn) => {
      const tips = [...new Set([...(last?.tips ?? []), ...landedIn])];
      const isSame = String(last?.ids) === String(ids) && last?.tips.length === tips.length;
      if (last && isSame && at - last.at < clockSlackMs) return;
      await writeDocument<LastLook>(store, key, { format: 1, at, ids, tips: await newestOf(repo, tips) });
    },
  };
}

async function areOnBranches(repo: Repository | undefined, tips: string[]): Promise<boolean> {
  if (!repo || tips.length === 0) return true;
  const others = ['--not', '--exclude=swarm/*', '--branches', '--exclude=*/swarm/*', '--remotes'];
  const { code, stdout } = await tryGit(repo, ['rev-list', '-1', ...tips, ...others]);
  return code === 0 && stdout === '';
}

async function newestOf(repo: Repository | undefined, tips: string[]): Promise<string[]> {
  const found = repo && tips.length > 1 && (await tryGit(repo, ['merge-base', '--independent', ...tips])).stdout;
  return found ? found.split('\n') : tips;
}
