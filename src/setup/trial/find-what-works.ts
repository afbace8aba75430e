import { join } from 'node:path';
import { describeProblem, messageOf, SwarmError } from '../../error/swarm-error.js';
import { resolveBase } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { listed } from '../../judge/checks/already-failing.js';
import { removeFolder } from '../../process/remove-folder.js';
import { cloneFolder } from '../../worktree/places.js';
import type { Detected, DetectedCheck, Plan } from '../detect/detect-project.js';
import type { FirstSettings } from '../detect/render-config.js';
import { firstLine } from '../detect/workflow/plan.js';
import { purposeOf } from '../detect/workflow/purpose.js';
import { type PlanTrial, type Tried, tryPlan } from './try-plan.js';

export interface Trial extends Omit<PlanTrial, 'leftBehind'> {
  /** Where the commands were found. */
  source: string;
  /** The folder of their logs. */
  logs: string;
}

interface Choice extends Pick<FirstSettings, 'setup' | 'checks' | 'setAside'> {
  trial?: Trial;
  notes: string[];
}

interface TrialOptions {
  trial?: boolean;
  signal?: AbortSignal;
  onNotice?(message: string): void;
}

type TriedPlan = PlanTrial & { plan: Plan; logs: string };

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
    const base = await resolveBase(repo, 'HEAD');
    const folder = join(cloneFolder(repo), 'trial');
    await removeFolder(folder);
    for (const plan of fromWorkflows ? [fromWorkflows, fromManifests] : [fromManifests]) {
      const isNeedless = (earlier: TriedPlan): boolean =>
        plan.checks.length === 0 || worthOf(earlier) >= STATUS_RANK.indexOf('flaky') || isSame(earlier.plan, plan);
      if (tried.some(isNeedless)) break;
      const logs = join(folder, String(tried.length + 1));
      tried.push({ ...(await tryPlan(plan, { repo, base, logs, expand, signal, say })), plan, logs });
    }
  } catch (error) {
    if (signal.aborted) return notTried('you stopped the trial');
    return notTried(error instanceof SwarmError ? error.problems.map(describeProblem).join('; ') : messageOf(error));
  }
  // On a tie the manifests' commands win, as they are the simpler ones to mend.
  const best = tried.reduce((a, b) => (worthOf(a) > worthOf(b) ? a : b));
  const choice = choose(best, isTest);
  const passedOver = tried.filter((each) => each !== best).flatMap(whyPassedOver);
  return { ...choice, notes: [...choice.notes, ...passedOver] };
}

/**
 * A check that did not work becomes a comment. Tests stay unless others in their folder pass and they cannot run at all,
 * since a linter alone must not make a result look checked.
 */
function choose(
  { plan, setupFailure, checks: results, leftBehind, logs }: TriedPlan,
  isTest: (check: DetectedCheck) => boolean,
): Choice {
  const works = ({ status }: Tried): boolean => status === 'passed' || status === 'flaky';
  const stays = (result: Tried): boolean => {
    if (works(result) || !isTest(result)) return works(result);
    return (
      result.status === 'red' || !results.some((other) => works(other) && isTest(other) && other.cwd === result.cwd)
    );
  };
  const mended = plan.checks.map((check, at) => ({ ...check, run: results[at]?.run ?? check.run }));
  const setAside = mended.flatMap((check, at) => {
    const result = results[at];
    return result === undefined || stays(result)
      ? []
      : [{ check, why: result.detail.replace(/^is red.*/s, 'was red') }];
  });
  for (const [at, { insteadOf }] of results.entries())
    if (insteadOf) setAside.push({ check: { ...mended[at], run: insteadOf }, why: 'was red before its tests ran' });
  const notes = [
    ...(setupFailure
      ? ['Set-up fails, and so would every task. Mend it, then run swarm doctor --rehearse --here.']
      : []),
    ...setAside.map(({ check }) => `This is only a comment in swarm.yaml until it works: ${firstLine(check.run)}`),
    ...(leftBehind.length > 0
      ? [`The checks create ${listed(leftBehind)}. Add that to .gitignore, or it ends up in results.`]
      : []),
  ];
  const checks = mended.filter((check) => !setAside.some((each) => each.check === check));
  const trial = { source: plan.source, setupFailure, checks: results, logs };
  return { setup: plan.setup, checks, setAside, trial, notes };
}

function whyPassedOver({ plan, setupFailure, checks }: TriedPlan): string[] {
  const fault = setupFailure ?? checks.find(({ status }) => status !== 'passed');
  return fault ? [`The commands from ${plan.source} did no better: ${firstLine(fault.run)} ${fault.detail}.`] : [];
}

function isSame(a: Plan, b: Plan): boolean {
  return JSON.stringify([a.setup, a.checks]) === JSON.stringify([b.setup, b.checks]);
}
