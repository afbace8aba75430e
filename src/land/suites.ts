import type { Check, Settings } from '../config/settings.js';
import { type CheckResult, checkFailed } from '../task/check-result.js';
import type { Origin } from '../task/origin.js';
import type { Entry } from './line-up.js';

/** Checks that run in one checkout, with the settings that they need. */
export interface Suite {
  settings: Settings;
  origin: Origin;
}

/**
 * The project's checks and the tasks' own, each command once. A task that ran with other settings, such as
 * `network`, has its checks in a suite apart, so that no other task's checks get them.
 */
export function suitesFor(project: Suite, entries: Entry[]): Suite[] {
  const suites = new Map<string, Suite>();
  const own = entries.map((entry) => ({
    settings: { ...entry.task.settings, checks: ownChecks(entry) },
    origin: entry.task.origin,
  }));
  for (const { settings, origin } of [project, ...own].filter((suite) => suite.settings.checks.length > 0)) {
    const key = JSON.stringify(surroundings({ settings, origin }));
    const known = suites.get(key);
    const checks = distinct([...(known?.settings.checks ?? []), ...settings.checks]);
    const timeoutMs = Math.max(known?.settings.timeoutMs ?? 0, settings.timeoutMs);
    const roots = [...new Set([...(known?.origin.roots ?? []), ...origin.roots])];
    suites.set(key, { settings: { ...settings, checks, timeoutMs }, origin: { ...origin, roots } });
  }
  return [...suites.values()];
}

/** All that decides how a suite's checks go on a given commit. */
export function surroundings({ settings, origin }: Suite): unknown[] {
  const { setup, setupInputs, teardown, copy, env, network, sandbox, lfs, services } = settings;
  return [setup, setupInputs, teardown, copy, env, network, sandbox, lfs, services, origin.checkout, origin.home];
}

/** Whether a person took the task although this check failed on it. */
export function overrules({ task, verdict }: Entry, check: Check): boolean {
  return task.state.proof === 'accepted' && verdict.some((ran) => isSame(ran.check, check) && isUnexcused(ran));
}

export function isUnexcused(result: CheckResult): boolean {
  return checkFailed(result) || result.standing === 'inconclusive';
}

export function isSame(a: Check, b: Check): boolean {
  return a.run === b.run && (a.cwd ?? '.') === (b.cwd ?? '.');
}

function ownChecks({ task, verdict }: Entry): Check[] {
  const own = task.settings.checks.filter(({ source }) => source === 'task');
  const ran = (check: Check): CheckResult | undefined => verdict.find((result) => isSame(result.check, check));
  if (task.state.proof === 'accepted') return own.filter((check) => ran(check)?.runs.at(-1)?.passed);
  // A task's check that passed on its base too counts as a project check: it may fail where the target fails as well.
  const onlyGuards = (check: Check): boolean => task.state.proof === 'checked' && ran(check)?.runs.length === 1;
  return own.map((check) => (onlyGuards(check) ? { ...check, source: 'project' } : check));
}

/** Each command once. Of two alike, the stricter settings hold. */
function distinct(checks: Check[]): Check[] {
  const kept: Check[] = [];
  for (const check of checks) {
    const at = kept.findIndex((other) => isSame(other, check));
    const twin = kept[at];
    if (twin === undefined) kept.push(check);
    else {
      const source = twin.source === 'task' ? twin.source : check.source;
      kept[at] = { ...twin, source, paths: twin.paths && check.paths && [...twin.paths, ...check.paths] };
    }
  }
  return kept;
}
