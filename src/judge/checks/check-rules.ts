import type { Check } from '../../config/settings.js';
import type { Proof } from '../../task/attempt.js';
import type { CheckResult, Standing } from '../../task/check-result.js';
import type { Finding } from '../../task/finding.js';
import { testsRun } from '../output/test-report.js';
import { dropsEveryExitCode } from '../scripts/commands.js';
import { blameFor, passesOf, whyCutShort } from './compare-failures.js';
import { failuresOf, type Measurement, type Observation } from './measurement.js';

export function checkFindings(measurements: Measurement[]): Finding[] {
  return measurements.flatMap((measurement): Finding[] => {
    const { check, runs, onResult } = measurement;
    const command = nameOfCheck(check);
    const outage = onResult?.outage ? '; something that it needs seems to be unreachable' : '';
    const standing = standingOf(measurement);
    if (standing === 'failed') {
      const ending = [runs.at(-1)?.ending, blameFor(measurement)].filter(Boolean).join(': ');
      return [{ code: 'check_failed', severity: 'error', message: `${command} ${ending}${outage}` }];
    }
    if (standing === 'already_failing') {
      const failures = failuresOf(onResult);
      const others = failures.length > 1 ? ` and ${failures.length - 1} more` : '';
      const how = failures.length > 0 ? `in ${failures[0]?.slice(0, 120)}${others}` : 'with the same output';
      return [
        { code: 'already_failing', severity: 'warning', message: `${command} fails on the base too, ${how}${outage}` },
      ];
    }
    return runs.length > 1 && standing !== 'inconclusive'
      ? [{ code: 'flaky', severity: 'warning', message: `${command} failed, then passed on a rerun` }]
      : [];
  });
}

export function standingOf(measurement: Measurement): Standing {
  const { steps, onResult, lackOnBase, newTestsCatch } = measurement;
  if (onResult === undefined) return 'not_run';
  if (measurement.whyInconclusive !== undefined) return 'inconclusive';
  if (!onResult.passed) return blameFor(measurement) === undefined ? 'already_failing' : 'failed';
  if (isHollow(onResult) || (onResult.report === undefined && dropsEveryExitCode(steps))) return 'hollow';
  const testsTheChange = lackOnBase === undefined || (newTestsCatch ?? lackOnBase === 'name');
  return failsWithoutChange(measurement) && testsTheChange ? 'proves' : 'passed';
}

/** Whether its proof waits for a mutant, since a test that only imports the new code would fail on the base too. */
export function proofNeedsMutant(measurement: Measurement): boolean {
  return failsWithoutChange(measurement) && measurement.lackOnBase !== undefined && !measurement.newTestsCatch;
}

export function proofOf(measurements: Measurement[]): Proof {
  // While the suite cannot reach its database, a linter that passes is no reason to trust the work.
  const gaps = measurements.flatMap(({ onResult }) => (onResult && hasGaps(onResult) ? [onResult] : []));
  if (gaps.some(({ outage }) => outage)) return 'unchecked';
  const noTestPassed = gaps.some(({ report }) => report?.passed === 0);
  const standings = measurements.filter(({ check }) => check.source === 'task' || !noTestPassed).map(standingOf);
  if (standings.includes('proves')) return 'proven';
  return standings.includes('passed') ? 'checked' : 'unchecked';
}

/** The part of a measurement that is kept. */
export function checkResultOf(measurement: Measurement): CheckResult {
  const { check, runs, onResult } = measurement;
  const { passed = 0, skipped = 0, files = 0 } = onResult?.report ?? {};
  const tests = onResult?.report && { passed: passed + files, failed: failuresOf(onResult).length, skipped };
  return { check, runs, standing: standingOf(measurement), tests };
}

/** A check that gives no verdict, through no fault of the change. No retry would mend it. */
export interface Obstacle {
  check: Check;
  cause: string;
  /** It would stop any task that leaves the check as it is. */
  general: boolean;
}

/** A check that cannot start on the base either. */
export function findUnstartable(measurements: Measurement[], sandboxed: boolean): Obstacle | undefined {
  for (const measurement of measurements) {
    const { check } = measurement;
    const lack = lackOf(measurement) ?? (sandboxed ? refusalOf(measurement) : undefined);
    if (lack === undefined) continue;
    const cause = `the check ${nameOfCheck(check)} cannot start, on the base either: ${lack}`;
    return { check, cause, general: appliesToAll(check) };
  }
  return undefined;
}

/** The checks whose failure on the base may hide a fault of the change. */
export function findInconclusive(measurements: Measurement[]): Obstacle[] {
  const advice =
    'Mend the base, or narrow the check in swarm.yaml: leave out what is red, give each step or package a check of its own, or have the runner go on after a failure';
  return measurements
    .filter(({ whyInconclusive }) => whyInconclusive !== undefined)
    .map((measurement) => {
      const { check, whyInconclusive, onBase } = measurement;
      const [first] = failuresOf(onBase);
      const where = first === undefined ? '' : ` (${first.slice(0, 120)})`;
      const cause = `the check ${nameOfCheck(check)} is red on the base${where}, and ${whyInconclusive}. ${advice}`;
      return { check, cause, general: appliesToAll(check) && whyCutShort(measurement) !== undefined };
    });
}

export function nameOfCheck({ run }: Check): string {
  return `\`${run.replace(/\s*\n\s*/g, '; ')}\``;
}

function failsWithoutChange({ runs, newTests }: Measurement): boolean {
  // A check that needed its rerun may have failed on the base by chance, too.
  return newTests?.passed === false && !newTests.outage && newTests.exitCode !== null && runs.length === 1;
}

function lackOf({ check, steps, onResult, onBase }: Measurement): string | undefined {
  if (onBase?.lostService && onResult?.lostService) return `it loses ${onResult.lostService}`;
  const { missingProgram: program, missingScript: script } = onBase ?? {};
  if (program && program === onResult?.missingProgram) {
    return `${program} was not found. Install it, or add \`setup\` to swarm.yaml (swarm init writes one)`;
  }
  // Writing the script that a task's own check names may be the task.
  if (!script || script !== onResult?.missingScript || check.source === 'task') return undefined;
  // A failing test may print the same words about a project of its own.
  const isCalled = check.run.split(/\s+/).includes(script) || steps.some(({ words }) => words.includes(script));
  return isCalled
    ? `there is no script or target "${script}". Commit one, or correct \`checks\` in swarm.yaml`
    : undefined;
}

function refusalOf({ check, onResult, onBase }: Measurement): string | undefined {
  if (!onResult?.denial || !onBase?.denial || passesOf(onResult) + passesOf(onBase) > 0) return undefined;
  // The failing test of a task's own check may be about just such an error.
  if (check.source === 'task' && failuresOf(onResult).length > 0) return undefined;
  return `the sandbox seems to stop it ("${onResult.denial}"). Add the folder that it writes to \`sandbox.write\` in swarm.yaml, or have it write inside the worktree`;
}

function appliesToAll({ source, paths }: Check): boolean {
  return source === 'project' && paths === undefined;
}

function isHollow({ report, outage }: Observation): boolean {
  if (report === undefined) return false;
  return (testsRun(report) === 0 && (report.skipped > 0 || !report.files)) || (outage && report.skipped > 0);
}

function hasGaps({ passed, report }: Observation): boolean {
  return !passed || (report?.skipped ?? 0) > 0;
}
