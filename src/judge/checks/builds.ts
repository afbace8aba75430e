import type { AttemptContext } from '../../worktree/attempt-context.js';
import { isFolder } from '../../worktree/inventory.js';
import { listAdded } from '../../worktree/scan.js';
import type { Worktree } from '../../worktree/worktree.js';
import { type Measurement, withShortLimit } from './measurement.js';
import { type Observed, runToTheEnd } from './run-check.js';

/** No check needs these of another. */
const cache = /(?:^|\/)(?:__pycache__|\.\w+_cache|\.cache|\.vite(?:-temp)?|\.eslintcache)(?:\/|$)/;

const ranIn = new WeakMap<Worktree, Set<Measurement>>();

/** Runs a check, and notes whether it leaves files that a later check could need, as a build does. */
export async function watchForBuild({ cwd }: Worktree, run: () => Promise<Observed>): Promise<Observed> {
  const before = await listAdded(cwd, new Map()).catch(() => undefined);
  const observed = await run();
  const after = await listAdded(cwd, new Map()).catch(() => undefined);
  const isNew = ([path, stamp]: [string, string]): boolean =>
    before?.get(path) !== stamp && !isFolder(stamp) && !cache.test(path);
  return { ...observed, builds: after === undefined || [...after].some(isNew) };
}

/** Call before a check runs in a checkout. Without the builds that it had on the result, it would fail for no fault. */
export async function runBuildsFor(
  context: AttemptContext,
  worktree: Worktree,
  measurement: Measurement,
  log: string,
): Promise<void> {
  const ran = ranIn.get(worktree) ?? new Set();
  for (const [index, build] of (measurement.builtBy ?? []).entries()) {
    if (!ran.has(build)) await runToTheEnd(context, worktree, withShortLimit(build), `${log}-build-${index + 1}`);
    ran.add(build);
  }
  ranIn.set(worktree, ran.add(measurement));
}
