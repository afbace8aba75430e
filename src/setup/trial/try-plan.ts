import { posix } from 'node:path';
import prettyMs from 'pretty-ms';
import { openContext } from '../../attempt/context.js';
import type { Settings } from '../../config/settings.js';
import { resolveBase } from '../../git/refs.js';
import type { Repository } from '../../git/repository.js';
import { standingOf } from '../../judge/checks/check-rules.js';
import { failuresOf, type Observation, observe } from '../../judge/checks/measurement.js';
import { runWithRerun } from '../../judge/checks/run-check.js';
import type { CheckCommand } from '../../judge/scripts/expand.js';
import { toolOf } from '../../judge/scripts/tools.js';
import { newMark } from '../../process/mark.js';
import { count, listed } from '../../report/wording.js';
import { quoteWord } from '../../shell/script.js';
import type { CommandRun } from '../../task/check-result.js';
import { originOf } from '../../task/origin.js';
import { newId } from '../../task/task.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { textOf } from '../../worktree/byte-path.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { untrackedFiles } from '../../worktree/git-index.js';
import { provisionedTest } from '../../worktree/provisioned.js';
import { workAmong } from '../../worktree/snapshot.js';
import type { Worktree } from '../../worktree/worktree.js';
import type { Commands, DetectedCheck } from '../detect/detect-project.js';
import { firstLine } from '../detect/workflow/plan.js';
import type { Expand } from '../detect/workflow/purpose.js';

/** How one command fared. */
export interface Tried {
  /** With what the trial had to add to make it pass. */
  run: string;
  cwd?: string;
  /** The command that was red before it reached these tests. */
  insteadOf?: string;
  /** `red`: it ran and found faults. `failed`: it could not do its job. `no_tests`: it passed without testing anything. */
  status: 'passed' | 'flaky' | 'red' | 'no_tests' | 'failed';
  /** As in "passed 12 tests in 3s". */
  detail: string;
  /** What to change. */
  fix?: string;
  /** The end of what it printed, if it failed. */
  output?: string;
  tests?: { passed: number; failed: number; skipped: number };
}

export interface PlanTrial {
  /** The set-up command that failed. No check is tried then. */
  setupFailure?: Tried;
  /** In the plan's order. */
  checks: Tried[];
  /** Files that the checks left, and that git does not ignore. */
  leftBehind: string[];
}

/** What it takes to run set-up and checks on the base as an attempt would, but with no task. */
export async function trialContext(
  repo: Repository,
  settings: Settings,
  logs: string,
  signal: AbortSignal,
): Promise<AttemptContext> {
  const task = { id: newId('trial'), base: await resolveBase(repo, settings.base), settings, origin: originOf(repo) };
  return openContext(repo, task, { mark: newMark(), logs, signal });
}

/** `context` has the plan's set-up. */
export function tryPlan(
  context: AttemptContext,
  plan: Commands,
  expand: Expand,
  say: (message: string) => void,
): Promise<PlanTrial> {
  say(`Trying the commands from ${plan.source} in the sandbox`);
  for (const command of plan.setup) say(`  set-up: ${firstLine(command)}`);
  const began = Date.now();
  return inCleanCheckout(context, context.task.base, 'trial', async (worktree, failure) => {
    say(
      `    ${failure ? `${firstLine(failure.command)} ${failure.ending}` : `ready in ${prettyMs(Date.now() - began)}`}`,
    );
    if (failure) {
      const fix = fixFor(observe(failure, failure.output, undefined)) ?? SETUP_FIX;
      const { command: run, ending: detail, output } = failure;
      return { setupFailure: { run, status: 'failed', detail, fix, output }, checks: [], leftBehind: [] };
    }
    const checks: Tried[] = [];
    for (const [index, found] of plan.checks.entries()) {
      say(`  check: ${firstLine(found.run)}`);
      checks.push(await tryAndMend({ context, worktree, expand }, found, `check-${index + 1}`));
      say(`    ${checks.at(-1)?.detail}`);
    }
    const loose = await untrackedFiles(worktree, ['--exclude-standard']);
    const made = await workAmong(loose, provisionedTest(worktree.cwd, worktree.provisioned));
    return { checks, leftBehind: made.map(textOf) };
  });
}

const RED_FIX = 'Mend that, or narrow the check. A task stops where an old failure could hide a new one.';
const SETUP_FIX =
  'If it works in your checkout, name the files that it needs under "copy", and the variables under "env".';

interface Checkout {
  context: AttemptContext;
  worktree: Worktree;
  expand: Expand;
}

/** A check that fails before its tests run would stop every task. So other forms of it are tried, and one that works is kept. */
async function tryAndMend(checkout: Checkout, found: DetectedCheck, log: string): Promise<Tried> {
  const tried = await tryCheck(checkout, found, log);
  if (tried.status !== 'red') return tried;
  const narrowed = tried.tests ? undefined : testsAlone(checkout.expand(found), found.cwd);
  if (narrowed !== undefined) {
    const alone = await tryCheck(checkout, { ...found, run: narrowed }, `${log}-tests`);
    if (alone.tests) return { ...alone, insteadOf: found.run };
  }
  // swarm sets NO_COLOR, which a CI does not, and tests of coloured output fail under it.
  const run = `unset NO_COLOR && ${found.run}`;
  const coloured = await tryCheck(checkout, { ...found, run }, `${log}-colour`, true);
  return coloured.status === 'passed' ? coloured : tried;
}

/** The command for just the tests of a package script that lints first. */
function testsAlone(steps: CheckCommand[], cwd = '.'): string | undefined {
  const ofKind = (kind: string): CheckCommand[] => steps.filter(({ words }) => toolOf(words)?.kind === kind);
  const [linter] = ofKind('lint');
  const tests = ofKind('test');
  const isScript = ({ via }: CheckCommand): boolean => via.at(-1)?.path === posix.join(cwd, 'package.json');
  if (!linter || !tests[0] || steps.indexOf(linter) > steps.indexOf(tests[0]) || !tests.every(isScript))
    return undefined;
  const commands = tests.map(({ words, via }) => {
    const name = via.at(-1)?.name ?? '';
    const lints = ofKind('lint').some((step) =>
      step.via.some((each) => each.name === name || each.name === `pre${name}`),
    );
    if (!lints) return `npm run ${quoteWord(name)}`;
    return `export PATH="$PWD/node_modules/.bin:$PATH" && ${words.map(quoteWord).join(' ')}`;
  });
  return [...new Set(commands)].join(' && ');
}

async function tryCheck(checkout: Checkout, found: DetectedCheck, log: string, once = false): Promise<Tried> {
  const { context, worktree, expand } = checkout;
  const check = { ...found, source: 'project' } as const;
  const isSettled = (run: Observation): boolean =>
    once || run.passed || run.exitCode === null || Boolean(run.missingProgram);
  const { runs, observation } = await runWithRerun(context, worktree, check, log, { isSettled });
  const { report, passed } = observation;
  const { ending, output, durationMs } = runs.at(-1) as CommandRun;
  const tests = report && { passed: report.passed, failed: report.failed.length, skipped: report.skipped };
  const tried = { run: found.run, cwd: found.cwd, tests };
  if (passed && standingOf({ check, runs, steps: expand(found), onResult: observation }) === 'hollow') {
    const fix = fixFor(observation) ?? 'Point it at your tests. As it is, it shows nothing about a result.';
    return { ...tried, status: 'no_tests', detail: report?.passed ? 'skipped tests' : 'ran no test', fix };
  }
  if (passed && runs.length > 1) {
    const fix = 'It is flaky. swarm reruns a failed check once, so it may reject good work.';
    return { ...tried, status: 'flaky', detail: 'passed only at its second run', fix };
  }
  const amount = tests?.passed ? ` ${count(tests.passed, 'test')}` : '';
  if (passed) return { ...tried, status: 'passed', detail: `passed${amount} in ${prettyMs(durationMs)}` };
  const failures = failuresOf(observation);
  const fix = fixFor(observation);
  if (fix !== undefined && !(failures.length > 0 && report?.passed))
    return { ...tried, status: 'failed', detail: ending, fix, output };
  const detail = `is red already: ${failures.length > 0 ? listed(failures) : `it ${ending}`}`;
  return { ...tried, status: 'red', detail, fix: fix ?? RED_FIX, output };
}

function fixFor({ missingProgram, missingScript, outage, denial, exitCode }: Observation): string | undefined {
  if (missingProgram) return `Install ${missingProgram}, or have "setup" install it.`;
  if (missingScript) return `The last commit has no script or target "${missingScript}". Commit it.`;
  if (outage) return 'It cannot reach something. Start a database under "services", or list hosts under "network".';
  if (denial) return `The sandbox refused it something (${denial}). Name that path under "sandbox.write".`;
  if (exitCode === null) return 'If it needs longer, give it a "timeout". If it watches files, make it run once.';
  return undefined;
}
