import { join } from 'node:path';
import { defaultSettings } from '../../config/load-config.js';
import { describeProblem, messageOf, SwarmError } from '../../error/swarm-error.js';
import type { Repository } from '../../git/repository.js';
import { removeFolder } from '../../process/folders.js';
import { listed } from '../../report/wording.js';
import { stateFolder } from '../../worktree/places.js';
import type { Commands, Detected, DetectedCheck } from '../detect/detect-project.js';
import type { FirstSettings } from '../detect/render-config.js';
import { firstLine } from '../detect/workflow/plan.js';
import { purposeOf } from '../detect/workflow/purpose.js';
import { type PlanTrial, type Tried, trialContext, tryPlan } from './try-plan.js';

export interface Trial extends Omit<PlanTrial, 'leftBehind'> {
  /** Where the commands were found. */
  source: string;
  /** The folder of their logs. */
  logs: string;
}

interface Choice extends FirstSettings {
  trial?: Trial;
  notes: string[];
}

export interface TrialOptions {
  /** `false` writes what was found without running it. */
  trial?: boolean;
  /** Ends the trial. What was found is then written untried. */
  signal?: AbortSignal;
  onNotice?(message: string): void;
}

type TriedPlan = PlanTrial & { plan: Commands; logs: string };

const STATUS_RANK: Tried['status'][] = ['failed', 'no_tests', 'red', 'flaky', 'passed'];

/** Tries the workflow's commands, then those for the manifests unless the first ones' tests passed, and keeps the better. */
export async function findWhatWorks(repo: Repository, detected: Detected, options: TrialOptions): Promise<Choice> {
  const { fromManifests, fromWorkflows, expand, uncommitted } = detected;
  const { signal = new AbortController().signal, onNotice: say = (): void => {} } = options;
  const { setup, checks } = fromManifests.checks.length > 0 ? fromManifests : (fromWorkflows ?? fromManifests);
  const untried = (...notes: string[]): Choice => ({ setup, checks, setAside: [], notes });
  const notTried = (why: string): Choice =>
    untried(`Nothing was tried: ${why}. Later, run swarm doctor --rehearse --here.`);
  if (options.trial === false || setup.length + checks.length === 0) return untried();
  if (uncommitted.length > 0) return notTried(`${listed(uncommitted)} must be committed first`);

  const isTest = (check: DetectedCheck): boolean => purposeOf(check, expand) !== 'lint';
  const worthOf = ({ setupFailure, checks: results }: PlanTrial): number => {
    const ranks = results.filter(isTest).map(({ status }) => STATUS_RANK.indexOf(status));
    return setupFailure ? -1 : ranks.reduce((total, rank) => total + rank, 0) / Math.max(1, ranks.length);
  };
  const tried: TriedPlan[] = [];
  try {
    const folder = join(stateFolder(repo), 'trial');
    await removeFolder(folder);
    for (const plan of fromWorkflows ? [fromWorkflows, fromManifests] : [fromManifests]) {
      const isNeedless = (earlier: TriedPlan): boolean =>
        plan.checks.length === 0 || worthOf(earlier) >= STATUS_RANK.indexOf('flaky') || isSame(earlier.plan, plan);
      if (tried.some(isNeedless)) break;
      const logs = join(folder, String(tried.length + 1));
      const context = await trialContext(repo, { ...defaultSettings(), setup: plan.setup }, logs, signal);
      tried.push({ ...(await tryPlan(context, plan, expand, say)), plan, logs });
    }
  } catch (error) {
    if (signal.aborted) return notTried('you stopped the trial');
    return notTried(error instanceof SwarmError ? error.problems.map(describeProblem).join('; ') : messageOf(error));
  }
  // On a tie the manifests' commands win, as they are the simpler ones to mend.
  const best = tried.reduce((a, b) => (worthOf(a) > worthOf(b) ? a : b));
  const choice = choose(best, isTest);
  for (const other of tried.filter((each) => each !== best)) {
    const fault = other.setupFailure ?? other.checks.find(({ status }) => status !== 'passed');
    const what = fault && `${firstLine(fault.run)} ${fault.detail}`;
    if (what) choice.notes.push(`The commands from ${other.plan.source} did no better: ${what}.`);
  }
  return choice;
}

/**
 * A check that did not work becomes a comment. Tests stay unless others in their folder pass and they cannot run at all,
 * since a linter alone must not make a result look checked.
 */
function choose(tried: TriedPlan, isTest: (check: DetectedCheck) => boolean): Choice {
  const { plan, setupFailure, checks: results, leftBehind, logs } = tried;
  const works = ({ status }: Tried): boolean => status === 'passed' || status === 'flaky';
  const isTested = (cwd?: string): boolean => results.some((it) => works(it) && isTest(it) && it.cwd === cwd);
  const stays = (it: Tried): boolean => works(it) || (isTest(it) && (it.status === 'red' || !isTested(it.cwd)));
  const choice: Choice = { setup: plan.setup, checks: [], setAside: [], notes: [] };
  for (const [at, found] of plan.checks.entries()) {
    const result = results[at];
    const check = { ...found, run: result?.run ?? found.run };
    if (result?.insteadOf) choice.setAside.push({ ...found, why: 'was red before its tests ran' });
    if (result === undefined || stays(result)) choice.checks.push(check);
    else choice.setAside.push({ ...check, why: result.status === 'red' ? 'was red' : result.detail });
  }
  const { notes, setAside } = choice;
  if (setupFailure)
    notes.push('Set-up fails, and so would every task. Mend it, then run swarm doctor --rehearse --here.');
  for (const { run } of setAside) notes.push(`This is only a comment in swarm.yaml until it works: ${firstLine(run)}`);
  if (leftBehind.length > 0)
    notes.push(`The checks create ${listed(leftBehind)}. Add that to .gitignore, or it ends up in results.`);
  return { ...choice, trial: { source: plan.source, setupFailure, checks: results, logs } };
}

function isSame(a: Commands, b: Commands): boolean {
  return JSON.stringify([a.setup, a.checks]) === JSON.stringify([b.setup, b.checks]);
}
