import { existsSync } from 'node:fs';
import { shortHash } from '../config/home.js';
import { fields, git } from '../git/git.js';
import { pickVariables } from '../process/environment.js';
import { removeFolder } from '../process/remove-folder.js';
import { findLinkToCheckout, type LinkSearch, repointCopies } from '../process/sandbox/checkout-links.js';
import { setUpLayerOf } from '../process/sandbox/scratch.js';
import { keepWarm, warmLayer } from '../process/sandbox/warm.js';
import type { CommandRun } from '../task/check-result.js';
import { copyInto, stampOfCopies } from '../worktree/copy.js';
import { noteProvisioned } from '../worktree/provisioned.js';
import type { Slot } from '../worktree/slot.js';
import { isRealFolder } from '../worktree/walk.js';
import type { Worktree } from '../worktree/worktree.js';
import { changesSetup, setupInputs } from './setup-inputs.js';
import { type Bench, runShell } from './shell.js';

const teardownTimeoutMs = 2 * 60_000;
const dependencyList = /[.-]lock[^/]*$|[\t/](?:package\.json|go\.sum|requirements[^/]*|pom\.xml|[^/]*\.gradle[^/]*)$/;

export interface SetupFailure extends CommandRun {
  command: string;
}

/** A slot at a commit, with the copied files, after `setup`. That runs only if its last files there no longer serve. */
export async function setUp(
  bench: Bench,
  slot: Slot,
  commit: string,
  log: string,
): Promise<{ worktree: Worktree; failure?: SetupFailure }> {
  const { setup, lfs } = bench.task.settings;
  // A base can hold the commits of the tasks that this one needs, which agents wrote.
  const { base, pinned = base } = bench.task;
  const recipe = await recipeOf(bench);
  const worktree = await slot.open(commit, recipe, { lfs, pinned });
  if (!worktree.provisioned && existsSync(setUpLayerOf(slot.path))) await removeFolder(setUpLayerOf(slot.path));
  const links = linkSearch(bench, slot.path);
  if (worktree.provisioned || setup.length + bench.copies.length === 0) {
    // The copies were searched when they were made.
    if (links) await refuseLinks({ ...links, folders: [] });
    return { worktree };
  }

  const copied = await copyInto(slot.path, bench.checkout, bench.copies);
  if (links) await repointCopies(links);
  const trusted = !(await changesSetup(bench, commit));
  const warm = warmLayer(await downloadsKey(bench));
  let failure: SetupFailure | undefined;
  for (const [index, command] of setup.entries()) {
    const step = { run: command, worktree: slot.path, log: `${log}-${index + 1}` };
    const run = await runShell(bench, { ...step, installs: true, setUp: { trusted, warm } });
    failure = run.passed ? undefined : { ...run, command };
    if (failure) break;
  }
  if (links && !failure) await refuseLinks(links);
  if (trusted && !failure) await keepWarm(slot.path, warm);
  const provisioned = await noteProvisioned(worktree, copied);
  const isRead = failure ? undefined : await setupInputs(bench, commit);
  // A file that `copy` names is copied only while no commit tracks it.
  const isCopy = (path: string): boolean => bench.copies.some((copy) => `${path}/`.startsWith(`${copy}/`));
  // What an agent's code has set up serves no other commit.
  const isInput = (path: string): boolean => !trusted || isRead?.(path) || isCopy(path);
  if (isRead) await slot.keepPreparation({ recipe, provisioned, isInput });
  return { worktree: { ...worktree, provisioned }, failure };
}

/** Runs all of `teardown`, also after a failure or an abort. It changes no outcome; its log says how it went. */
export async function tearDown(bench: Bench, worktree: string, log: string): Promise<void> {
  const { settings } = bench.task;
  const unstoppable = { ...bench, signal: new AbortController().signal };
  for (const [index, command] of isRealFolder(worktree) ? settings.teardown.entries() : []) {
    await runShell(unstoppable, {
      run: command,
      worktree,
      log: `${log}-${index + 1}`,
      installs: true,
      timeoutMs: teardownTimeoutMs,
    });
  }
}

/** Linux's sandbox shows the worktree at the checkout's path, so there a path to the checkout does no harm. */
function linkSearch({ task: { settings }, checkout, copies }: Bench, worktree: string): LinkSearch | undefined {
  if (settings.sandbox && process.platform === 'linux') return undefined;
  // The other variables that commands get name caches and toolchains, which CI often keeps in the checkout.
  const env = pickVariables(['PATH', 'LD_LIBRARY_PATH', ...settings.env]);
  return { worktree, checkout, env, folders: copies, visible: !settings.sandbox };
}

/** Throws, since a failed set-up command would be blamed on the result. */
async function refuseLinks(search: LinkSearch): Promise<void> {
  const link = await findLinkToCheckout(search);
  if (link === undefined) return;
  throw new Error(
    `checks would test your checkout in place of the result: ${link}. Start swarm without that variable or active environment, and let \`setup\` or \`copy\` give each worktree its own`,
  );
}

async function recipeOf({ task: { settings }, checkout, copies }: Bench): Promise<string> {
  const { setup, setupInputs: inputs, teardown, env, network, sandbox } = settings;
  const given = [pickVariables(env), await stampOfCopies(checkout, copies)];
  return shortHash(JSON.stringify([setup, inputs, teardown, network, sandbox, ...given]));
}

/** Set-ups with the same key download the same packages, or nearly. */
async function downloadsKey({ repo, task: { base, pinned = base, settings } }: Bench): Promise<string> {
  const entries = settings.setup.length > 0 ? fields(await git(repo, ['ls-tree', '-rz', '--full-tree', pinned])) : [];
  return JSON.stringify([repo.clone, settings.setup, entries.filter((entry) => dependencyList.test(entry))]);
}
