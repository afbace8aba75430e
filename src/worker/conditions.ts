import { hasBase } from '../attempt/base.js';
import { missingAgents } from '../attempt/required-tools.js';
import { agentsOf } from '../config/agents.js';
import { loadConfig } from '../config/load-config.js';
import { messageOf } from '../error/swarm-error.js';
import { findCommit } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { readHolds } from '../store/holds.js';
import type { Project } from '../store/project.js';
import { runUsage } from '../store/runs.js';
import { asRevised, revisionOf } from '../store/successors.js';
import { receiveWork } from '../store/transfer.js';
import type { Conditions } from '../task/admission.js';
import { asCandidate } from '../task/candidates.js';
import { checkoutFor } from '../task/origin.js';
import { nextStart } from '../task/policy.js';
import { isSettled, type Task } from '../task/task.js';
import { freeDiskBytes } from '../worktree/places.js';

const refetchMs = 30_000;

/** A failed search for a task's commits may have fetched from every remote, so it is not repeated at once. */
const searches = new Map<string, Promise<string | undefined>>();

/** Returns a function that reads what `admit` needs to know for a task. What several tasks share is read once. */
export function conditionsOf(project: Project): (task: Task) => Promise<Conditions> {
  const { repo, store } = project;
  const answers = new Map<string, unknown>();
  const once = <T>(question: string, ask: () => T): T => {
    if (!answers.has(question)) answers.set(question, ask());
    return answers.get(question) as T;
  };
  return async (task) => {
    const { locks } = task.settings;
    const baseIsSet = hasBase(task);
    const [holds, needs, taken, used, agents, commits] = await Promise.all([
      once('holds', () => readHolds(store)),
      Promise.all(task.needs.map((id) => once(`task ${id} ${baseIsSet}`, () => needOf(project, id, baseIsSet)))),
      locks.length > 0 ? once('locks', () => store.taskIdsBy('locks')) : new Map<string, string>(),
      task.settings.runBudget && once(`usage ${task.run}`, () => runUsage(store, task)),
      once(JSON.stringify(agentsOf(task.settings)), () => findMissingAgents(project, task)),
      findMissingCommits(project, task),
    ]);
    const free = once('disk', () => freeDiskBytes(repo));
    const lowOnDisk =
      free < task.settings.minFreeDiskBytes && free < (await once('min_free_disk', () => currentMinFreeDisk(repo)));
    const local = { lowOnDisk, missingAgents: agents, missingCommits: commits };
    return { now: Date.now(), holds, needs, locks: taken, runUsage: used, ...local };
  };
}

/** A task that has no base yet waits for the revision of what it needs. If that fails, it builds on the old result. */
async function needOf({ store }: Project, id: string, baseIsSet: boolean): Promise<Task> {
  const need = await asRevised(store, await store.get(id));
  const revision = baseIsSet ? undefined : await revisionOf(store, need);
  return revision?.replaces && !isSettled(revision) ? revision : need;
}

/** `min_free_disk` as it is now. Unlike with other settings, lowering it takes effect for the tasks that are already waiting. */
async function currentMinFreeDisk(repo: Repository): Promise<number> {
  const config = await loadConfig(repo.cwd).catch(() => undefined);
  return config?.settings.minFreeDiskBytes ?? Number.POSITIVE_INFINITY;
}

/** Only on a shared Redis, where another machine may have the agent. Otherwise the attempt starts, and fails with a hint. */
async function findMissingAgents({ repo, store, connection }: Project, task: Task): Promise<Map<string, string>> {
  if (connection.embedded && !store.shared) return new Map();
  return missingAgents(agentsOf(task.settings), checkoutFor(repo, task.origin), task.settings);
}

async function findMissingCommits(project: Project, task: Task): Promise<string | undefined> {
  const key = `${project.repo.clone} ${task.base} ${task.attempts.length > 0 || task.fix ? `${task.id} ${task.attempts.length}` : ''}`;
  const known = searches.get(key);
  if (known || !project.store.shared) return known;
  const search = receiveStart(project, task).catch(messageOf);
  searches.set(key, search);
  setTimeout(() => searches.delete(key), refetchMs).unref();
  return search;
}

/** An attempt that starts over, as after a secret or a crash, can do without the last one's snapshot. */
async function receiveStart(project: Project, task: Task): Promise<string | undefined> {
  const missing = await receiveWork(project, task);
  return missing && !(await findCommit(project.repo, nextStart(asCandidate(task)))) ? missing : undefined;
}
