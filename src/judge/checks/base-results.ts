import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { shortHash } from '../../config/home.js';
import type { Check } from '../../config/settings.js';
import { pickVariables } from '../../process/environment.js';
import { withLock } from '../../process/lock.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { cloneFolder } from '../../worktree/places.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { areSame } from '../multiset.js';
import type { Measurement, Observation } from './measurement.js';
import { runToTheEnd } from './run-check.js';

const format = 2;
const keptMs = 14 * 24 * 60 * 60_000;

interface BaseResult {
  format: typeof format;
  endedAt: number;
  observation: Observation;
}

/** Fills in `onBase`. All tasks and workers of a clone share the results. It stays empty if set-up fails on the base. */
export async function measureBase(context: AttemptContext, measurements: Measurement[]): Promise<void> {
  const askedAt = Date.now();
  const recall = async (): Promise<Measurement[]> => {
    for (const measurement of measurements.filter(({ onBase }) => onBase === undefined)) {
      const known = await readResult(fileOf(context, measurement.check));
      if (known && (known.endedAt >= askedAt || stillHolds(known.observation, measurement)))
        measurement.onBase = known.observation;
    }
    return measurements.filter(({ onBase }) => onBase === undefined);
  };
  if ((await recall()).length === 0) return;
  await inTurn(context, async () => {
    const missing = await recall();
    if (missing.length === 0) return;
    await inCleanCheckout(context, context.task.base, 'base', async (worktree, failure) => {
      for (const [index, measurement] of failure ? [] : missing.entries()) {
        measurement.onBase = (await runToTheEnd(context, worktree, measurement.check, `base-${index + 1}`)).observation;
        await rememberBase(context, measurement.check, measurement.onBase);
      }
    });
  });
}

/** Whether the base is known to fail a check in just this way. */
export async function failsAsOnBase(context: AttemptContext, check: Check, onResult: Observation): Promise<boolean> {
  const known = (await readResult(fileOf(context, check)))?.observation;
  return known?.passed === false && stillHolds(known, { onResult });
}

export async function rememberBase(context: AttemptContext, check: Check, observation: Observation): Promise<void> {
  const folder = folderOf(context);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const result: BaseResult = { format, endedAt: Date.now(), observation };
  await writeFileAtomic(fileOf(context, check), JSON.stringify(result), { fsync: false });
  for (const file of (await readdir(folder)).map((name) => join(folder, name))) {
    const stats = await stat(file).catch(() => undefined);
    if (stats?.isFile() && Date.now() - stats.mtimeMs > keptMs) await rm(file, { force: true });
  }
}

/**
 * A failure may have been the machine's, such as a database that was down. So it is taken on trust only while the
 * result fails with the very same complaints.
 */
function stillHolds({ passed, complaints }: Observation, { onResult }: Pick<Measurement, 'onResult'>): boolean {
  if (passed) return true;
  return (
    onResult?.passed === false && !!complaints && !!onResult.complaints && areSame(complaints, onResult.complaints)
  );
}

function inTurn(context: AttemptContext, work: () => Promise<void>): Promise<void> {
  return withLock(join(folderOf(context), keyOf(context)), work, context.signal);
}

async function readResult(file: string): Promise<BaseResult | undefined> {
  const result = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  return result?.format === format ? result : undefined;
}

function folderOf({ repo }: AttemptContext): string {
  return join(cloneFolder(repo), 'base-results');
}

function keyOf({ task: { base, settings }, secrets }: AttemptContext): string {
  const { setup, copy, env, network, sandbox, services } = settings;
  return shortHash(JSON.stringify([base, setup, copy, pickVariables(env), secrets, network, sandbox, services]));
}

function fileOf(context: AttemptContext, { run, cwd, timeoutMs }: Check): string {
  return join(folderOf(context), `${keyOf(context)}-${shortHash(JSON.stringify([run, cwd, timeoutMs]))}.json`);
}
