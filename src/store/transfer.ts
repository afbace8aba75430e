import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SwarmError } from '../error/swarm-error.js';
import { remotesOf } from '../git/branches.js';
import { bundleWeight, createBundle, unbundle } from '../git/bundle.js';
import { git, tryGit } from '../git/git.js';
import { createRef, findCommit } from '../git/refs.js';
import { type Repository, withRepositoryLock } from '../git/repository.js';
import type { Attempt } from '../task/attempt.js';
import { presentCandidate } from '../task/candidates.js';
import { isSettled, type Task } from '../task/task.js';
import type { TaskStore } from './task-store.js';
import { liveWorkers } from './workers.js';

const megabyte = 1024 * 1024;
const largestBundle = 64 * megabyte;
const largestWholeHistory = 16 * megabyte;

/** How long commits and logs stay in Redis for the other clones. The clone that made them keeps its own. */
export const sharedForSeconds: number = 30 * 24 * 60 * 60;

export interface Clone {
  repo: Repository;
  store: TaskStore;
}

/** Makes a base available to the project's other clones: with all of its history if that is small. */
export async function sendBase(clone: Clone, commit: string): Promise<void> {
  const { repo, store } = clone;
  if (!store.shared) return;
  const shallow = await readFile(join(repo.commonDir, 'shallow'), 'utf8').then(lines, () => []);
  const partial = (await tryGit(repo, ['config', '--get-regexp', String.raw`^remote\..*\.promisor$`])).code === 0;
  const whole = shallow.length === 0 && !partial && (await bundleWeight(repo, commit, [])) <= largestWholeHistory;
  const problem = await send(clone, commit, whole ? [] : [...shallow, ...(await knownElsewhere(clone))]);
  if (problem === undefined) return;
  throw new SwarmError('input', {
    message: `The base ${commit.slice(0, 12)} cannot be sent to the workers: ${problem}`,
    hint: 'Push it to a remote that they fetch from, or start them first, so that only what they lack is sent',
  });
}

/** Makes a commit available to clones that have `known`. Says why not, if it cannot. */
export async function send({ repo, store }: Clone, commit: string, known: string[]): Promise<string | undefined> {
  const key = store.keyOf('bundle', commit);
  if (!store.shared || (await store.redis.expire(key, sharedForSeconds)) === 1) return undefined;
  const weight = await bundleWeight(repo, commit, known);
  if (weight === 0) return undefined;
  // Loose objects weigh more than they do in a pack.
  const bundle = weight > 4 * largestBundle ? undefined : await createBundle(repo, commit, known, largestBundle);
  if (bundle === undefined) return `it is over the limit of ${largestBundle / megabyte} MB for a bundle`;
  await store.redis.set(key, bundle, 'EX', sharedForSeconds);
  return undefined;
}

/** Brings a task's base and snapshots to this clone. Says what is missing, if its base or last snapshot is. */
export async function receiveWork(clone: Clone, task: Task): Promise<string | undefined> {
  const { repo, store } = clone;
  if (!store.shared || task.cleaned) return undefined;
  if (!((await receiveBase(clone, task.pinned)) && (await receive(clone, task.base)))) {
    return `this clone lacks the base ${task.base.slice(0, 12)}. Fetch the history that it builds on`;
  }
  const start = isSettled(task) ? undefined : task.fix?.start;
  if (start && !(await receive(clone, start))) return 'the old result that it starts from is in another clone';
  let missing: string | undefined;
  for (const { commit } of task.revises?.earlier ?? []) await receive(clone, commit);
  if (task.revises && !(await receive(clone, task.revises.start)))
    missing = `this clone lacks the result of ${task.revises.id}, which it revises`;
  const present = presentCandidate(task);
  for (const { snapshot, clone: maker, candidate } of task.attempts) {
    if (snapshot?.ref === undefined) continue;
    const here = maker === repo.clone || (await receive(clone, snapshot.commit));
    if (here && maker !== repo.clone) await createRef(repo, snapshot.ref, snapshot.commit);
    if (candidate !== present) continue;
    const why = snapshot.stranded ?? 'its bundle has expired';
    missing = here ? undefined : `its work is only in the clone ${maker}: ${why}`;
  }
  return missing;
}

/** As `receiveWork`, for a command that cannot go on without it. */
export async function requireWork(clone: Clone, task: Task): Promise<void> {
  const missing = await receiveWork(clone, task);
  if (missing !== undefined) throw new SwarmError('missing', { message: `${task.id}: ${missing}` });
}

/** Removes what was kept in Redis of one attempt for the other clones. */
export async function forgetShared(store: TaskStore, id: string, { number, snapshot }: Attempt): Promise<void> {
  await store.redis.del(store.keyOf('logs', `${id}:${number}`), store.keyOf('bundle', snapshot?.commit ?? ''));
}

/** Whether this clone has the commit, or could get it from Redis. */
export async function receive({ repo, store }: Clone, commit: string): Promise<boolean> {
  if (await findCommit(repo, commit)) return true;
  const bundle = await store.redis.getBuffer(store.keyOf('bundle', commit));
  return bundle !== null && unbundle(repo, bundle);
}

/** What a base's bundle leaves out is on a remote. Only objects are fetched: the user's own refs stay as they are. */
async function receiveBase(clone: Clone, commit: string): Promise<boolean> {
  if (await receive(clone, commit)) return true;
  const { repo } = clone;
  const fetch = ['fetch', '--no-tags', '--no-write-fetch-head', '--refmap=', '--'];
  for (const remote of await remotesOf(repo)) {
    await withRepositoryLock(repo, () => tryGit(repo, [...fetch, remote, '+refs/heads/*:refs/swarm-fetched/*']));
    if (await receive(clone, commit)) return true;
  }
  return false;
}

/** The commits that every worker has: those of the live workers' clones, or else what has been pushed. */
async function knownElsewhere({ repo, store }: Clone): Promise<string[]> {
  const pushed = lines(await git(repo, ['for-each-ref', '--format=%(objectname)', 'refs/remotes']));
  const heads = (await liveWorkers(store)).filter(({ clone }) => clone !== repo.clone).map(({ head }) => head ?? '');
  if (heads.length === 0) return pushed;
  const common = await tryGit(repo, ['merge-base', '--octopus', '--end-of-options', 'HEAD', ...heads]);
  return common.code === 0 ? lines(common.stdout) : pushed;
}

function lines(text: string): string[] {
  return text.split('\n').filter(Boolean);
}
