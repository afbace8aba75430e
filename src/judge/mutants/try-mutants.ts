import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listed } from '../../report/wording.js';
import { ownCargoTarget } from '../../sandbox/caches.js';
import { scratchOf } from '../../sandbox/scratch.js';
import { ServiceFailed } from '../../sandbox/services/services.js';
import type { Mutants } from '../../task/review.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { changesSetup, setupInputs } from '../../worktree/setup-inputs.js';
import type { Worktree } from '../../worktree/worktree.js';
import { runBuildsFor } from '../checks/builds.js';
import { proofNeedsMutant, standingOf } from '../checks/check-rules.js';
import type { ResultDiff } from '../checks/cross-checks.js';
import { type Measurement, onlyLints, withShortLimit } from '../checks/measurement.js';
import { type Observed, runToTheEnd } from '../checks/run-check.js';
import type { RaisedFlag } from '../flags/policy.js';
import { filesNamedIn } from '../output/named-files.js';
import { inSyntaxThread } from '../syntax/thread.js';
import { isFixture } from '../test-paths.js';
import { type Mutation, mutate, thrownMark } from './mutation.js';
import { planMutants } from './plan.js';

const mostByDefault = 8;
const longestChange = 200;

export interface MutantResults {
  /** Absent if no mutant was caught or survived. */
  mutants?: Mutants;
  flags: RaisedFlag[];
}

interface CheckRun extends Observed {
  measurement: Measurement;
}

/** Breaks the changed lines, and sees whether the checks that passed notice. Fills in `newTestsCatch`. */
export async function tryMutants(
  context: AttemptContext,
  diff: ResultDiff,
  measurements: Measurement[],
  authorMs = 0,
): Promise<MutantResults> {
  const { mutants: setting = 'auto', sandbox } = context.task.settings;
  const isAuto = setting === 'auto';
  const passed = measurements.filter((each) => ['passed', 'proves'].includes(standingOf(each)));
  if (setting === 0 || passed.length === 0) return { flags: [] };
  // Such a set-up could install the mutant where the user's own programs would find it.
  if (isAuto && !sandbox && (await changesSetup(context, diff.commit))) return { flags: [] };
  const plan = await planMutants(context, diff);
  // Code with a reversed condition may do anything, such as delete what a guard protects.
  let open = plan.mutants.filter(([first]) => sandbox || !isAuto || first?.kind === 'throw');
  if (open.length === 0) return { flags: [] };

  // A linter would fail a mutant for its style, which is no catch.
  const checks = passed.filter((each) => !onlyLints(each));
  const results: Mutants = { caught: 0, survived: [] };
  const flags: RaisedFlag[] = [];
  // Only time spent working counts, so that a wait for the lane does not mean fewer mutants.
  const workedMs = (): number => (context.spentMs ? context.spentMs.setup + context.spentMs.checks : Date.now());
  const startedAt = workedMs();
  const usualMs = checks.reduce((sum, { runs }) => sum + (runs[0]?.durationMs ?? 0), 0);
  // The first mutant always runs if the verdict needs it. Any other runs only if all still take less time than the author.
  const isNeeded = open[0]?.[0]?.kind === 'throw' || checks.some(proofNeedsMutant);
  const endsInTime = (tried: number): boolean =>
    tried === 0 ? isNeeded || usualMs <= authorMs : ((workedMs() - startedAt) / tried) * (tried + 1) <= authorMs;

  for (let tried = 0; isAuto ? tried < mostByDefault && endsInTime(tried) : tried < setting; tried++) {
    const mutant = open.shift();
    const first = mutant?.[0];
    if (!mutant || !first) break;
    const log = `mutant-${tried + 1}`;
    const runs = await withMutatedFiles(
      context,
      diff.commit,
      filesOf(mutant, plan.texts),
      log,
      async (inside, worktree) => {
        const runs: CheckRun[] = [];
        for (const [index, measurement] of checks.entries()) {
          if (runs.some(catches) && !proofNeedsMutant(measurement)) continue;
          await runBuildsFor(inside, worktree, measurement, `${log}-${index + 1}`);
          const run = await runToTheEnd(inside, worktree, withShortLimit(measurement), `${log}-${index + 1}`);
          runs.push({ ...run, measurement });
        }
        return runs;
      },
    ).catch((error: unknown) => {
      // No test ran, so the mutant counts for nothing.
      if (!(error instanceof ServiceFailed)) throw error;
      return undefined;
    });
    if (runs?.some(catches)) results.caught++;
    else if (runs?.every(({ observation }) => observation.passed)) {
      const change = mutant.length > 1 ? `all ${mutant.length} changed functions throw at once` : first.change;
      const { path, line } = first;
      results.survived.push({ path, line, change: context.redact(change).slice(0, longestChange) });
      open = open.filter((next) => !next.some((each) => mutant.some((survivor) => settles(survivor, each))));
      if (tried === 0 && first.kind === 'throw') flags.push(...untestedFlag(mutant, runs, measurements));
    } else continue;
    for (const run of runs.filter(({ measurement }) => proofNeedsMutant(measurement)))
      run.measurement.newTestsCatch = catches(run) && (await failsInNewTest(run, diff));
  }
  return results.caught + results.survived.length > 0 ? { mutants: results, flags } : { flags };
}

function filesOf(mutant: Mutation[], texts: Map<string, string>): Map<string, string> {
  const files = new Map<string, string>();
  for (const path of new Set(mutant.map(({ path }) => path))) {
    const own = mutant.filter((each) => each.path === path);
    files.set(path, mutate(texts.get(path) ?? '', own));
  }
  return files;
}

/** A test ran and failed. Where the runner names no tests, only an error from run time shows that the mutant ran. */
function catches({ observation, output, measurement }: CheckRun): boolean {
  if (observation.passed) return false;
  // A service may die of anything.
  if (observation.lostService) return output.includes(thrownMark);
  if (observation.report?.failed.length) return true;
  // `git diff` prints the mutant itself, whether it ran or not.
  if (measurement.steps.some(({ words }) => words[0] === 'git' && words.includes('diff'))) return false;
  const usual = measurement.onResult?.report;
  return (
    (usual === undefined || !!usual.files) && (output.includes(thrownMark) || /^\W*AssertionError\b/m.test(output))
  );
}

async function failsInNewTest(
  { observation, output, measurement }: CheckRun,
  { testChanges }: ResultDiff,
): Promise<boolean> {
  const files = testChanges.byRole.tests.filter(({ path, after }) => after !== undefined && !isFixture(path));
  const { failed = [], unloaded } = observation.report ?? {};
  // A package manager prints the command that it runs, with every test file in it.
  const lines = output.split('\n').filter((line) => !/^[>$] /.test(line));
  const namesOne = (text: string[], among = files): boolean =>
    filesNamedIn(
      text,
      among.map(({ path }) => path),
    ).length > 0;
  // A task's own check that is red on the base is itself the new test.
  const isNewTest = measurement.check.source === 'task' && measurement.onBase?.passed === false;
  if (failed.length === 0) return isNewTest || namesOne(unloaded ?? lines);
  const added = files.filter(({ before }) => before === undefined);
  if (namesOne(failed, added)) return true;
  return inSyntaxThread('includesNewTest', failed, files, namesOne(lines));
}

/** Whether another mutation would only say again what a survivor has said: on its line, or in its function. */
function settles(survivor: Mutation, other: Mutation): boolean {
  const isInside = survivor.kind === 'throw' && survivor.within === other.within;
  return survivor.path === other.path && (isInside || survivor.line === other.line);
}

function untestedFlag(coarse: Mutation[], runs: CheckRun[], measurements: Measurement[]): RaisedFlag[] {
  const ranAnyway = runs.some(({ output }) => output.includes(thrownMark));
  // A suite that is red on the base got no mutant, and may well run the change.
  if (ranAnyway || measurements.some((each) => standingOf(each) === 'already_failing')) return [];
  const places = listed(coarse.map(({ path, line }) => `${path}:${line}`));
  const message = `No test runs the changed code: the checks still pass when it throws at once (${places})`;
  return [{ kind: 'untested', message, paths: [...new Set(coarse.map(({ path }) => path))] }];
}

/**
 * Runs `work` on the commit with other text in some of its files. Gives nothing if set-up fails on that. The text is in
 * no git object, and the worktree has no `SaveJob`, so nothing of it is saved after a kill.
 */
async function withMutatedFiles<T>(
  context: AttemptContext,
  commit: string,
  files: Map<string, string>,
  log: string,
  work: (context: AttemptContext, worktree: Worktree) => Promise<T>,
): Promise<T | undefined> {
  const write = async (root: string): Promise<void> => {
    for (const [path, text] of files) await writeFile(join(root, path), text);
  };
  const isInput = (await setupInputs(context, commit)) ?? ((await changesSetup(context, commit)) && (() => true));
  // A set-up that reads none of these files comes first, so that one run of it serves every mutant.
  const isBuilt = isInput && [...files.keys()].some(isInput);
  const run = async (worktree: Worktree, failure: unknown): Promise<T | undefined> => {
    if (failure) return undefined;
    if (!isBuilt) await write(worktree.cwd);
    return work(own, worktree);
  };
  // Without a sandbox, Cargo would leave this build in a shared folder, and take it for the user's next one.
  const variables = context.task.settings.sandbox ? undefined : (path: string) => ownCargoTarget(scratchOf(path));
  const own = { ...context, variables };
  return inCleanCheckout(own, commit, log, run, isBuilt ? write : undefined);
}
