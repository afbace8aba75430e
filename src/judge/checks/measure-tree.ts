import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { shortHash } from '../../config/home.js';
import { treeOf } from '../../git/files.js';
import { withLock } from '../../process/lock.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { stateFolder } from '../../worktree/places.js';
import { recipeOf, type SetupFailure } from '../../worktree/set-up.js';
import { mayReadTaskVariables } from '../../worktree/setup-inputs.js';
import type { Worktree } from '../../worktree/worktree.js';
import { areSame } from '../multiset.js';
import { runBuildsFor } from './builds.js';
import type { Measurement, Observation } from './measurement.js';
import { type Observed, runToTheEnd, runWithRerun } from './run-check.js';

const hourMs = 60 * 60_000;
const keptMs = 14 * 24 * hourMs;
const freshMs = 24 * hourMs;
const prunedAt = new Map<string, number>();

/** A check's last run on one tree. All tasks and workers of a clone share these. */
interface KnownRun extends Omit<Observed, 'output'> {
  endedAt: number;
  /** Of the task that ran it. A check may look at the difference from there. */
  base: string;
}

export interface TreeJob {
  commit: string;
  /** Begins the names of the logs. */
  purpose: string;
  /** In the order to run them. */
  measurements: Measurement[];
  logOf(measurement: Measurement): string;
  run(worktree: Worktree, measurement: Measurement, log: string): Promise<Observed>;
  /** Whether a cached run with this result may be reused. By default, one that passed. */
  stands?(observation: Observation): boolean;
  /** Called with each result, new or cached. Returns true if no further check is needed. */
  take(measurement: Measurement, observed: Observed): unknown;
}

/** Runs checks on a commit, from the first that has not run on the same files, in the same way, within a day. */
export async function measureTree(context: AttemptContext, job: TreeJob): Promise<SetupFailure | undefined> {
  const { commit, measurements, stands = ({ passed }): boolean => passed } = job;
  const { base, settings } = context.task;
  const prefix = await cachePrefixOf(context, commit);
  const recall = async (measurement: Measurement): Promise<Observed | undefined> => {
    const { check } = measurement;
    const known = await readRun(prefix, measurement);
    if (known?.base !== base || Date.now() - known.endedAt > freshMs || !stands(known.observation)) return undefined;
    if (await mayReadTaskVariables(context, commit, [check.run, ...settings.setup])) return undefined;
    const output = known.runs.at(-1)?.output ?? '';
    const note = `Not run again. On the same files, at ${new Date(known.endedAt).toISOString()}, it ended with:`;
    await mkdir(context.logs, { recursive: true, mode: 0o700 });
    await writeFile(join(context.logs, `${job.logOf(measurement)}.log`), `${note}\n${output}\n`, { mode: 0o600 });
    return { ...known, output };
  };
  // What lies beyond the network can have changed since.
  const mayRecall = !context.measuresAgain && !settings.network;
  const work = async (): Promise<SetupFailure | undefined> => {
    const unknown = mayRecall ? await takeEach(job, measurements, recall) : measurements;
    return unknown.length === 0 ? undefined : runAndRemember(context, prefix, { ...job, measurements: unknown });
  };
  return withLock(prefix, work, context.signal);
}

/** Fills in `onBase`. It stays empty if set-up fails on the base. */
export async function measureBase(context: AttemptContext, measurements: Measurement[]): Promise<void> {
  const open = (): Measurement[] => measurements.filter(({ onBase }) => onBase === undefined);
  if (open().length === 0) return;
  const askedAt = Date.now();
  const prefix = await cachePrefixOf(context, context.task.base);
  const recall = async (): Promise<Measurement[]> => {
    for (const measurement of open()) {
      const known = await readRun(prefix, measurement);
      if (!known || (mayExcuse(measurement) && !isConfirmed(known))) continue;
      if (known.endedAt >= askedAt || stillHolds(known.observation, measurement.onResult))
        measurement.onBase = known.observation;
    }
    return open();
  };
  const measure = async (): Promise<void> => {
    const missing = await recall();
    if (missing.length === 0) return;
    await runAndRemember(context, prefix, {
      commit: context.task.base,
      purpose: 'base',
      measurements: missing,
      logOf: (measurement) => `base-${missing.indexOf(measurement) + 1}`,
      run: (worktree, measurement, log) =>
        (mayExcuse(measurement) ? runWithRerun : runToTheEnd)(context, worktree, measurement.check, log),
      take: (measurement, { observation }) => void Object.assign(measurement, { onBase: observation }),
    });
  };
  if ((await recall()).length > 0) await withLock(prefix, measure, context.signal);
}

/** Whether the base is known to fail a check in just this way. */
export async function failsAsOnBase(
  context: AttemptContext,
  measurement: Measurement,
  onResult: Observation,
): Promise<boolean> {
  const known = await readRun(await cachePrefixOf(context, context.task.base), measurement);
  return known?.observation.passed === false && isConfirmed(known) && stillHolds(known.observation, onResult);
}

/** Whether a failure on the base would take the blame off the result, or put it on the project. */
function mayExcuse({ check, onResult }: Measurement): boolean {
  return check.source === 'project' && onResult?.passed === false;
}

/** A failure that has had no rerun may have come from load. */
function isConfirmed({ observation, runs }: KnownRun): boolean {
  return observation.passed || runs.length > 1;
}

/**
 * A failure may have been the machine's, such as a database that was down. So it is taken on trust only while the
 * result fails with the very same complaints.
 */
function stillHolds({ passed, complaints }: Observation, onResult: Observation | undefined): boolean {
  if (passed) return true;
  return (
    onResult?.passed === false && !!complaints && !!onResult.complaints && areSame(complaints, onResult.complaints)
  );
}

function runAndRemember(context: AttemptContext, prefix: string, job: TreeJob): Promise<SetupFailure | undefined> {
  return inCleanCheckout(context, job.commit, job.purpose, async (worktree, failure) => {
    await takeEach(job, failure ? [] : job.measurements, async (measurement) => {
      await runBuildsFor(context, worktree, measurement, job.logOf(measurement));
      const observed = await job.run(worktree, measurement, job.logOf(measurement));
      const { runs, observation, builds } = observed;
      const known: KnownRun = { endedAt: Date.now(), base: context.task.base, runs, observation, builds };
      await writeFileAtomic(cacheFile(prefix, measurement), JSON.stringify(known), { fsync: false });
      return observed;
    });
    await prune(cacheFolder(context));
    return failure;
  });
}

/** Gives those that are left once `observe` has had no answer for one. */
async function takeEach(
  { take }: TreeJob,
  measurements: Measurement[],
  observe: (measurement: Measurement) => Promise<Observed | undefined>,
): Promise<Measurement[]> {
  for (const [index, measurement] of measurements.entries()) {
    const observed = await observe(measurement);
    if (observed === undefined) return measurements.slice(index);
    if (take(measurement, observed) === true) break;
  }
  return [];
}

function readRun(prefix: string, measurement: Measurement): Promise<KnownRun | undefined> {
  return readFile(cacheFile(prefix, measurement), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
}

/** The start of the cache files' paths: the tree's id, and a hash of all else that decides how a check goes. */
async function cachePrefixOf(context: AttemptContext, commit: string): Promise<string> {
  const { repo, task, secrets, checkout } = context;
  const given = [
    await recipeOf(context),
    task.settings.services,
    task.settings.lfs,
    secrets,
    checkout,
    process.env.PATH,
  ];
  return join(cacheFolder(context), `${await treeOf(repo, commit)}-${shortHash(JSON.stringify(given))}`);
}

function cacheFile(prefix: string, measurement: Measurement): string {
  const checks = [...(measurement.builtBy ?? []), measurement].map(({ check }) => [
    check.run,
    check.cwd,
    check.timeoutMs,
  ]);
  return `${prefix}-${shortHash(JSON.stringify(checks))}.json`;
}

function cacheFolder({ repo }: AttemptContext): string {
  return join(stateFolder(repo), 'check-runs');
}

async function prune(folder: string): Promise<void> {
  if (Date.now() - (prunedAt.get(folder) ?? 0) < hourMs) return;
  prunedAt.set(folder, Date.now());
  for (const file of (await readdir(folder)).map((name) => join(folder, name))) {
    const stats = await stat(file).catch(() => undefined);
    if (stats?.isFile() && Date.now() - stats.mtimeMs > keptMs) await rm(file, { force: true });
  }
}
