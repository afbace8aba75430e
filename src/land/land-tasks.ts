import { join } from 'node:path';
import { loadConfig } from '../config/load-config.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Repository } from '../git/repository.js';
import { withLock } from '../process/lock.js';
import type { Project } from '../store/project.js';
import { originOf } from '../task/origin.js';
import { whyNotReady } from '../task/ready.js';
import type { Task } from '../task/task.js';
import { ensureWorker } from '../worker/background.js';
import { queueFixes } from './fixes.js';
import type { Landing } from './landing.js';
import { rememberLanding } from './last-landing.js';
import { lineUp, type Only } from './line-up.js';
import { mergeQueue } from './merge-queue.js';
import { openPullRequest, pullRequestBase } from './pull-request.js';
import { type Choice, chooseForRun } from './selection.js';
import { signCommand } from './sign.js';

export interface LandSettings {
  /** Default: the branch that the tasks were based on. */
  onto?: string;
  only?: Only;
  /** Take also the completed tasks that are not ready. Naming tasks implies it. */
  all?: boolean;
  /** Queue each held task again, on the landed tip. */
  fix?: boolean;
  /** False: start no background worker for the fixes. */
  start?: boolean;
  /** Push the branch, and open a pull request. */
  pr?: boolean;
  /** Gets progress messages, which need not be kept once the landing has ended. Default: `onNotice`. */
  onProgress?: (message: string) => void;
  signal?: AbortSignal;
}

/** As `land`, for those of these tasks that are ready and have not landed. */
export function landRun(
  project: Project,
  tasks: Task[],
  settings: Pick<LandSettings, 'signal'> = {},
): Promise<Landing> {
  const ids = tasks.map(({ id }) => id);
  return landChosen(project, settings, async () => chooseForRun(project, await project.store.getAll(ids)));
}

/** `choose` runs after the wait for another landing, in which tasks may be dropped and the target may move. */
export function landChosen(project: Project, settings: LandSettings, choose: () => Promise<Choice>): Promise<Landing> {
  const { repo } = project;
  const notice = settings.onProgress ?? project.notice;
  const signal = settings.signal ?? new AbortController().signal;
  return inLandingTurn(repo, { signal, notice }, async () => {
    const suite = { settings: (await loadConfig(repo.cwd)).settings, origin: originOf(repo) };
    const choice = await choose();
    const checking = { target: choice.target, suite, signal, notice };
    const base = settings.pr ? await pullRequestBase(repo, choice.target) : undefined;
    const { candidates, skipped } = await lineUp(project, choice, settings);
    const tried = new Set(candidates.map(({ id }) => id));
    const landing: Landing = {
      ...(await mergeQueue(project, candidates, checking)),
      skipped: [...choice.skipped.filter(({ id }) => !tried.has(id)), ...skipped],
    };
    for (const { id, task } of candidates) {
      const doubt =
        landing.landed.includes(id) && !choice.wanted.some((wanted) => wanted.id === id) && whyNotReady(task);
      if (doubt) landing.warnings.push(`${task.name} came along with a task that builds on it, though ${doubt}`);
    }

    signal.throwIfAborted();
    const remember = (): Promise<void> =>
      rememberLanding(project.store, landing, { candidates, target: choice.target });
    await remember();
    if (settings.fix) landing.held = await queueFixes(project, landing, candidates, checking);
    if (landing.held.some(({ fix }) => fix) && settings.start !== false) await ensureWorker(project);
    const { branch, commit } = landing;
    if (base && branch && commit) {
      if (landing.unsigned !== undefined) {
        throw new SwarmError('missing', {
          message: `${branch} was not pushed, since its commits could not be signed: ${landing.unsigned}`,
          hint: `Sign them, and run this again: ${signCommand(landing.base, branch)}`,
        });
      }
      landing.pullRequest = await openPullRequest(project, { ...landing, branch, commit }, base);
      await remember();
    }
    return landing;
  });
}

const patienceMs = 2000;

/** Runs `work` once no other landing in this clone does. */
function inLandingTurn<T>(
  repo: Repository,
  { signal, notice }: { signal: AbortSignal; notice(message: string): void },
  work: () => Promise<T>,
): Promise<T> {
  const timer = setTimeout(() => notice('Waiting for another landing to end'), patienceMs).unref();
  const begin = (): Promise<T> => {
    clearTimeout(timer);
    return work();
  };
  return withLock(join(repo.commonDir, 'swarm', 'land'), begin, signal);
}
