import { existsSync } from 'node:fs';
import { shortHash } from '../config/home.js';
import { fields, git } from '../git/git.js';
import { pickVariables } from '../process/environment.js';
import { removeFolder } from '../process/remove-folder.js';
import { findLinkToCheckout, type LinkSearch, repointCopies, repointVariables } from '../sandbox/checkout-links.js';
import { setUpLayerOf } from '../sandbox/scratch.js';
import { keepWarm, warmLayer } from '../sandbox/warm.js';
import type { CommandRun } from '../task/check-result.js';
import { copyInto, stampOfCopies } from './copy.js';
import { withOwnHooks } from './own-hooks.js';
import { noteProvisioned } from './provisioned.js';
import { type AttemptContext, linkSearch, runShell } from './run-command.js';
import { changesSetup, setupInputs } from './setup-inputs.js';
import type { Slot } from './slot.js';
import { isRealFolder } from './walk.js';
import type { Worktree } from './worktree.js';

const teardownTimeoutMs = 2 * 60_000;
const dependencyList = /[.-]lock[^/]*$|[\t/](?:package\.json|go\.sum|requirements[^/]*|pom\.xml|[^/]*\.gradle[^/]*)$/;

export interface SetupFailure extends CommandRun {
  command: string;
}

/**
 * A slot at a commit, with the copied files, after `setup`. Set-up is skipped if its earlier files there can be reused.
 * `alter` edits the checkout first, and nothing that set-up makes of that is kept.
 */
export async function setUp(
  context: AttemptContext,
  slot: Slot,
  commit: string,
  log: string,
  alter?: () => Promise<void>,
): Promise<{ worktree: Worktree; failure?: SetupFailure }> {
  const { setup, lfs } = context.task.settings;
  // A base can hold the commits of the tasks that this one needs, which agents wrote.
  const { base, pinned = base } = context.task;
  const recipe = await recipeOf(context);
  const worktree = await slot.open(commit, recipe, { lfs, pinned });
  await alter?.();
  if (!worktree.provisioned && existsSync(setUpLayerOf(slot.path))) await removeFolder(setUpLayerOf(slot.path));
  const links = linkSearch(context, slot.path);
  if (worktree.provisioned || setup.length + context.copies.length === 0) {
    // The copies were searched when they were made.
    if (links) await refuseLinks({ ...links, folders: [] });
    return { worktree };
  }

  const copied = await copyInto(slot.path, context.checkout, context.copies);
  if (links) await repointCopies(links);
  const trusted = !alter && !(await changesSetup(context, commit));
  const warm = warmLayer(await downloadsKey(context));
  const failure = await withOwnHooks(context, worktree, async (inner): Promise<SetupFailure | undefined> => {
    for (const [index, command] of setup.entries()) {
      const step = { run: command, worktree: slot.path, log: `${log}-${index + 1}` };
      const run = await runShell(inner, { ...step, installs: true, setUp: { trusted, warm } });
      if (!run.passed) return { ...run, command };
    }
    return undefined;
  });
  if (links && !failure) await refuseLinks(links);
  if (trusted && !failure) await keepWarm(slot.path, warm);
  const provisioned = await noteProvisioned(worktree, copied);
  const isRead = failure || alter ? undefined : await setupInputs(context, commit);
  // A file that `copy` names is copied only while no commit tracks it.
  const isCopy = (path: string): boolean => context.copies.some((copy) => `${path}/`.startsWith(`${copy}/`));
  // What an agent's code has set up serves no other commit.
  const isInput = (path: string): boolean => !trusted || isRead?.(path) || isCopy(path);
  if (isRead) await slot.keepPreparation({ recipe, provisioned, isInput });
  return { worktree: { ...worktree, provisioned }, failure };
}

/** Runs all of `teardown`, also after a failure or an abort. It changes no outcome; its log says how it went. */
export async function tearDown(context: AttemptContext, worktree: string, log: string): Promise<void> {
  const { settings } = context.task;
  const unstoppable = { ...context, signal: new AbortController().signal };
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

/** Throws, since a failed set-up command would be blamed on the result. */
async function refuseLinks(search: LinkSearch): Promise<void> {
  const link = await findLinkToCheckout({ ...search, env: { ...search.env, ...repointVariables(search) } });
  if (link === undefined) return;
  throw new Error(
    `checks would test your checkout in place of the result: ${link}. Let \`copy\` or \`setup\` give each worktree its own, or start swarm without that variable or active environment`,
  );
}

async function recipeOf({ task: { settings }, checkout, copies }: AttemptContext): Promise<string> {
  const { setup, setupInputs: inputs, teardown, env, network, sandbox, services = [] } = settings;
  const given = [pickVariables(env), await stampOfCopies(checkout, copies), ...services.map((service) => service.env)];
  return shortHash(JSON.stringify([setup, inputs, teardown, network, sandbox, ...given]));
}

/** Set-ups with the same key download the same packages, or nearly. */
async function downloadsKey({ repo, task: { base, pinned = base, settings } }: AttemptContext): Promise<string> {
  const entries = settings.setup.length > 0 ? fields(await git(repo, ['ls-tree', '-rz', '--full-tree', pinned])) : [];
  return JSON.stringify([repo.clone, settings.setup, entries.filter((entry) => dependencyList.test(entry))]);
}
