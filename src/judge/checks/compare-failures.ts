import { listed } from '../../report/wording.js';
import { without } from '../multiset.js';
import { doesWork, type ScriptCommand } from '../scripts/commands.js';
import { stopsAtFirstFailure, thorough, toolOf } from '../scripts/tools.js';
import { failuresOf, type Measurement, type Observation } from './measurement.js';

/** Why a check's failure is held against the result. Undefined if it fails only as it does on the base. */
export function blameFor({ check, onResult: now, onBase: base }: Measurement): string | undefined {
  const failures = failuresOf(now);
  if (check.source === 'task' || now === undefined || base === undefined || base.passed) return listed(failures);
  const fresh = without(failures, failuresOf(base));
  if (fresh.length > 0) return listed(fresh);
  if (stopsEarly(now) && !stopsEarly(base)) return 'it fails on the base too, but runs to its end only there';
  return failures.length > 0 || complainsAlike(now, base)
    ? undefined
    : 'it fails on the base too, but not in the same way';
}

/** Why a red run cannot show a new failure, whatever was changed. */
export function whyCutShort({ check, steps, onResult: now }: Measurement): string | undefined {
  if (now === undefined) return undefined;
  if (stopsEarly(now)) return 'it stops before its end';
  if (now.report?.hides) return now.report.hides;
  // The rerun drops such an option from the check's own command, but cannot reach one in a script.
  if (steps.some(({ words }) => stopsAtFirstFailure(words)) && thorough(check.run) === check.run) {
    return 'it stops at its first failure';
  }
  return leavesStepsOut(steps, failuresOf(now).length > 0) ? 'its later steps may not have run' : undefined;
}

function stopsEarly(run: Observation): boolean {
  const { report, exitCode, crashed } = run;
  if (exitCode === null || report?.incomplete) return true;
  return failuresOf(run).length > 0 ? report?.passed === 0 && report.failed.length === 0 : crashed;
}

/** Whether a run shows a failure that another does not, or passes fewer tests. */
export function isWorse(run: Observation, other: Observation): boolean {
  if (run.passed) return false;
  if (other.passed || without(failuresOf(run), failuresOf(other)).length > 0) return true;
  return failuresOf(other).length > 0 ? passesOf(run) < passesOf(other) : !complainsAlike(run, other);
}

export function passesOf({ report }: Observation): number {
  return (report?.passed ?? 0) + (report?.files ?? 0);
}

function complainsAlike(now: Observation, base: Observation): boolean {
  if (now.exitCode !== base.exitCode || !now.complaints || !base.complaints) return false;
  return without(now.complaints, base.complaints).length === 0;
}

/** Only the last step can fail without keeping another from running. */
function leavesStepsOut(steps: ScriptCommand[], named: boolean): boolean {
  const earlier = steps.filter(doesWork);
  const last = earlier.pop();
  // In `tape | tap-spec`, the reporter gives the tests' exit code.
  const runsTests = (step: ScriptCommand | undefined): boolean =>
    toolOf(step?.words ?? [])?.kind === 'test' || step?.words[0] === 'tap-spec';
  return earlier.length > 0 && !(named && runsTests(last) && !earlier.some(runsTests));
}
