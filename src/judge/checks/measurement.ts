import type { Check } from '../../config/settings.js';
import type { CommandRun } from '../../task/check-result.js';
import { denialIn, showsCrash, showsMissingName, showsOutage, steadyLines, troubleLines } from '../output/signs.js';
import type { TestReport } from '../output/test-report.js';
import { doesWork } from '../scripts/commands.js';
import type { CheckCommand } from '../scripts/expand.js';
import { toolOf } from '../scripts/tools.js';

const graceMs = 30_000;
const slowdown = 4;
const mostComplaints = 5000;
const tailLength = 6000;
const noSuchScript = [
  /^(?:npm (?:error|ERR!)|\W*ERR_PNPM_NO_SCRIPT\W*)\s+missing script: "?([^\s"]+)/im,
  /^(?:error|\W*ERR_PNPM_\w+\W*)\s+Command "([^"]+)" not found/m,
  /^Usage Error: Couldn't find a script named "([^"]+)"/m,
  /^error: Script not found "([^"]+)"/m,
  /^g?make(?:\[\d+\])?: \*\*\* No rule to make target [`']([^']+)'\./m,
];

/** What the whole output of one run of a check shows. */
export interface Observation extends Pick<CommandRun, 'passed' | 'exitCode' | 'lostService'> {
  report?: TestReport;
  /** Something that the tests need could not be reached. */
  outage: boolean;
  crashed: boolean;
  /** Code looked for a module or a name that is not there. */
  missingName?: boolean;
  /** What a failed run complained of, in a form that two runs can share. Absent if it was too much to keep. */
  complaints?: string[];
  missingProgram?: string;
  /** The package script or make target that was asked for and does not exist. */
  missingScript?: string;
  /** The line in which the system refused it something. */
  denial?: string;
}

/** One check, and all that was measured of it. */
export interface Measurement {
  check: Check;
  /** The commands that it runs, with package scripts and the like expanded. */
  steps: CheckCommand[];
  /** On the result. Empty if no changed file matches its `paths`. */
  runs: CommandRun[];
  onResult?: Observation;
  /** The earlier checks that left files on the result. They run before it in any other checkout too. */
  builtBy?: Measurement[];
  /** All that the last run on the result printed, if it failed. */
  output?: string;
  onBase?: Observation;
  /** Why its failure on the base may hide a fault of the change. */
  whyInconclusive?: string;
  /** The base's tests and runner settings on the result's code. */
  oldTests?: Observation;
  /** The result's tests and runner settings on the base's code. */
  newTests?: Observation;
  /** Set if the new tests failed on the base only for lack of the new code: they did not load, or missed a module or a name. */
  lackOnBase?: 'unloaded' | 'name';
  /** Whether one of the new tests caught a mutant. Absent if no mutant was caught or survived. */
  newTestsCatch?: boolean;
}

export function observe(
  { passed, exitCode, lostService }: CommandRun,
  output: string,
  report: TestReport | undefined,
): Observation {
  const complaints = passed ? [] : steadyLines(report ? troubleLines(output) : output);
  return {
    passed,
    exitCode,
    report,
    lostService,
    outage: lostService !== undefined || showsOutage(output),
    crashed: !passed && (exitCode === null || showsCrash(output)),
    missingName: !passed && showsMissingName(output),
    complaints: complaints.length > mostComplaints ? undefined : complaints,
    missingProgram: passed ? undefined : missingProgram(exitCode, output),
    missingScript: passed ? undefined : missingScript(output),
    // 126 is the shell's code for a script that is not executable.
    denial: passed || exitCode === 126 ? undefined : denialIn(output),
  };
}

/** The names of all that failed in a run: tests, and files that did not load. */
export function failuresOf(observation: Observation | undefined): string[] {
  return [...(observation?.report?.failed ?? []), ...(observation?.report?.unloaded ?? [])];
}

/** Tests easily hang on code that they were not written for, and the result's run shows how long they should take. */
export function withShortLimit({ check, runs }: Measurement): Check {
  const limit = graceMs + slowdown * Math.max(...runs.map(({ durationMs }) => durationMs));
  return { ...check, timeoutMs: Math.ceil(Math.min(limit, check.timeoutMs ?? limit)) };
}

export function onlyLints({ steps }: Measurement): boolean {
  const work = steps.filter(doesWork);
  return work.length > 0 && work.every(({ words }) => toolOf(words)?.kind === 'lint');
}

/** A missing script of the repository's own does not count, since writing it may have been the task. */
function missingProgram(exitCode: number | null, output: string): string | undefined {
  const shell =
    /(?:^|: )([^\s:/]+): (?:command )?not found$|: ((?:\/|\S*(?:node_modules|venv)\/)\S+): No such file or directory$/m;
  const tail = output.slice(-tailLength);
  const [, bare, installed] = (exitCode === 127 && shell.exec(tail)) || [];
  return bare ?? installed ?? /python[\d.]*: No module named (pytest|mypy|ruff|tox)$/m.exec(tail)?.[1];
}

function missingScript(output: string): string | undefined {
  const tail = output.slice(-tailLength);
  return noSuchScript.map((pattern) => pattern.exec(tail)?.[1]).find(Boolean);
}
