import { stripVTControlCharacters } from 'node:util';
import { type Step, stepsOf } from '../../claim/validation/step.js';

export interface LoggedCommand {
  command: string;
  /** Null if it was killed, or left running. */
  exitCode: number | null;
  /** The tail is enough. */
  output: string;
}

/** One step of a logged command, and how it ended as far as the log tells. */
export interface Run extends Step {
  result: 'passed' | 'failed' | 'unclear';
  /** For an unclear step of a chain that failed: the steps of which one did. */
  suspects?: Run[];
}

const lines = (...sources: RegExp[]): RegExp => new RegExp(sources.map(({ source }) => source).join('|'), 'm');

const testsFailed = lines(
  /^ *(?:Tests?|Test (?:Files|Suites)):? .*\b[1-9]\d* failed/, // vitest, jest
  /^[= ]*(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)\b.* in \d|^FAILED[ (]/, // pytest, unittest
  /^[#ℹ] fail [1-9]|^ *[1-9]\d* (?:failing|failed|fail)$|^not ok \d+(?!\d|.*# TODO)/, // node, mocha, playwright, TAP
  /^ *(?:--- )?FAIL\b|^test result: FAILED|^error: test failed/, // go, cargo
  /^\d+ (?:examples|runs|tests), .*\b[1-9]\d* failures?|^FAILURES!|^Failed! /, // rspec, minitest, phpunit, dotnet
);
const testsPassed = lines(
  /^ *Tests:? .*\d passed|^[= ]*\d+ passed\b|^[#ℹ] fail 0|^ *\d+ passing|^OK\b|^ok\s+\S+\s|^test result: ok|, 0 failures/,
);
const buildFailed = lines(
  /\berror TS\d+:|^error(?:\[E\d+\]|: could not compile)|^✖ \d+ problems? \([1-9]|^Found [1-9]\d* errors?(?!.* 0 remaining)/,
);
const somethingFailed = lines(
  /^npm (?:ERR!|error) |^ *ELIFECYCLE|^error Command failed|^make(?:\[\d+\])?: \*\*\*|BUILD FAIL(?:ED|URE)|: command not found$|No module named/,
  /^(?:[Ee]xit|EXIT|rc|status)(?:[ _]?(?:code|CODE|status))?[:= ]+[1-9]\d*$/,
);

/** Every step in the log, in order, except those that ran while the agent's work was stashed. */
export function runsOf(commands: LoggedCommand[]): Run[] {
  let isStashed = false;
  return commands.flatMap(runsIn).filter(({ tool, targets, kind }) => {
    if (tool === 'git stash' && !/^(?:list|show|drop)$/.test(targets[0] ?? '')) {
      isStashed = !/^(?:pop|apply)$/.test(targets[0] ?? '');
    }
    return !isStashed || kind === 'other';
  });
}

function runsIn({ command, exitCode, output }: LoggedCommand): Run[] {
  const runs = stepsOf(command).map((step): Run => ({ ...step, result: 'unclear' }));
  const text = stripVTControlCharacters(output).replaceAll('\r', '');
  const chain = decidingChain(runs, /\bpipefail\b/.test(command));
  if (exitCode === 0) for (const run of chain) run.result = 'passed';
  readOutput(runs, text);
  if (exitCode !== 0 && exitCode !== null && !/\bcd: /.test(text)) blame(chain);
  return runs;
}

/** The steps whose failure would be the script's: those of its last `&&` chain that no pipe hides. */
function decidingChain(runs: Run[], isPipefail: boolean): Run[] {
  const start = runs.slice(0, -1).findLastIndex(({ next }) => next !== '&&' && next !== '|');
  if (runs[start]?.next === '||' || runs.at(-1)?.next === '&') return [];
  const chain = runs.slice(start + 1);
  // What only filters a step's output is not what failed.
  return chain.filter(({ next }, at) => (isPipefail ? chain[at - 1]?.next !== '|' : next !== '|'));
}

/** A runner's own summary tells what `| tail` or `|| true` hides, provided that only one step can have printed it. */
function readOutput(runs: Run[], output: string): void {
  const open = runs.filter(({ result }) => result === 'unclear');
  const tests = open.filter(({ kind }) => kind === 'test');
  const builds = open.filter(({ kind }) => kind === 'build');
  if (testsFailed.test(output)) settle(tests, 'failed');
  else if (buildFailed.test(output)) settle(builds.length > 0 ? builds : tests, 'failed');
  else if (
    somethingFailed.test(output) &&
    runs.every(({ tool }) => !/^(?:npm (?:i|ci|install)|python|node \.)/.test(tool))
  ) {
    settle([...tests, ...builds], 'failed');
  } else if (testsPassed.test(output)) settle(tests, 'passed');
}

function settle([run, another]: Run[], result: Run['result']): void {
  if (run && !another) run.result = result;
}

function blame(chain: Run[]): void {
  const steps = chain.filter(({ kind }) => kind !== 'shell');
  const culprit = steps.findIndex(({ result }) => result === 'failed');
  // A suite whose tests all pass can still fail, on coverage or an unhandled error, if nothing ran after it.
  const suspects = steps.slice(steps.slice(0, -1).findLastIndex(({ result }) => result === 'passed') + 1);
  const cleared = steps.slice(0, culprit === -1 ? steps.length - suspects.length : culprit);
  for (const run of cleared) run.result = 'passed';
  if (culprit !== -1) return;
  for (const run of suspects) Object.assign(run, { result: suspects.length === 1 ? 'failed' : 'unclear', suspects });
}
