import { existsSync } from 'node:fs';
import { shortHash } from '../config/home.js';
import { fields, git } from '../git/git.js';
import { pickVariables } from '../process/environment.js';
import { removeFolder } from '../process/folders.js';
import { findLinkToCheckout, type LinkSearch, repointCopies, repointVariables } from '../sandbox/checkout-links.js';
import { setUpLayerOf } from '../sandbox/scratch.js';
import { keepWarm, warmLayer } from '../sandbox/warm-layer.js';
import type { CommandRun } from '../task/check-result.js';
import { type AttemptContext, timed } from './attempt-context.js';
import { copyInto, stampOfCopies } from './copy.js';
import type { CheckoutOptions } from './create.js';
import { breakHardLinks, holdsProjectCopy } from './installed-files.js';
import { withOwnHooks } from './own-hooks.js';
import { noteProvisioned } from './provisioned.js';
import { linkSearch, runShell } from './run-command.js';
import { noteProjectCopy, planSetup, type SetupPlan } from './setup-inputs.js';
import type { Installer } from './shared-installs.js';
import type { Slot } from './slot.js';
import { isRealFolder } from './walk.js';
import type { Worktree } from './worktree.js';

const teardownTimeoutMs = 2 * 60_000;
const dependencyList = /[.-]lock[^/]*$|[\t/](?:package\.json|go\.sum|requirements[^/]*|pom\.xml|[^/]*\.gradle[^/]*)$/;

export interface SetupFailure extends CommandRun {
  command: string;
}

export interface SetUpWorktree {
  worktree: Worktree;
  failure?: SetupFailure;
}

interface SetupJob {
  context: AttemptContext;
  commit: string;
  recipe: string;
  log: string;
}

/**
 * A slot at a commit, with the copied files, after `setup`. That is the slot's last set-up if it still serves, or else
 * a copy of a shared install, or else a run of its own. `alter` edits the checkout first, and calls for a run that is not kept.
 */
export function setUp(
  context: AttemptContext,
  slot: Slot,
  commit: string,
  log: string,
  alter?: () => Promise<void>,
): Promise<SetUpWorktree> {
  return timed(context, 'setup', async () => {
    const job: SetupJob = { context, commit, log, recipe: await recipeOf(context) };
    const worktree = await slot.open(commit, alter ? undefined : job.recipe, checkoutOptions(context));
    await alter?.();
    if (worktree.provisioned) return withoutNewSetUp(context, worktree);
    await removeSetUpLayer(slot);
    if (context.task.settings.setup.length + context.copies.length === 0) return withoutNewSetUp(context, worktree);
    return alter ? runSetup(job, slot, worktree, { trusted: false }) : install(job, slot, worktree);
  });
}

async function install(job: SetupJob, slot: Slot, opened: Worktree): Promise<SetUpWorktree> {
  const { context, commit, recipe } = job;
  const options = checkoutOptions(context);
  let planned: Promise<SetupPlan> | undefined;
  const plan = (): Promise<SetupPlan> => (planned ??= planSetup(context, commit));
  let worktree = opened;
  let failure: SetupFailure | undefined;

  const installer = async (): Promise<Installer | undefined> => {
    const { isInput, sharing } = await plan();
    if (!isInput || !sharing) return undefined;
    const run: Installer['run'] = async (own) => {
      ({ failure } = await runSetup(job, own, await own.open(commit, undefined, options), await plan()));
      return own.preparation;
    };
    return { isInput, isKnown: sharing === 'known', run };
  };
  await slot.installs?.take({ recipe, commit, signal: context.signal }, installer, async (from) => {
    // At the install's own commit first, so that a file that differs from it is newer than what was built of it.
    if (from.commit !== commit) await slot.open(from.commit, undefined, options);
    const isCopied = await from.copyTo(slot.path).then(
      () => slot.keepPreparation(from.preparation),
      () => false,
    );
    const isDone = isCopied && from.commit === commit;
    worktree = isDone
      ? { ...opened, provisioned: from.preparation.provisioned }
      : await slot.open(commit, recipe, options);
    if (!worktree.provisioned) await removeSetUpLayer(slot);
  });
  if (worktree.provisioned) return withoutNewSetUp(context, worktree);
  if (!failure) return runSetup(job, slot, worktree, await plan());
  const copied = await copyInto(slot.path, context.checkout, context.copies);
  return { worktree: { ...worktree, provisioned: await noteProvisioned(worktree, copied) }, failure };
}

async function runSetup(
  { context, recipe, log }: SetupJob,
  slot: Slot,
  worktree: Worktree,
  { trusted, isInput }: SetupPlan,
): Promise<SetUpWorktree> {
  const links = linkSearch(context, slot.path);
  const copied = await copyInto(slot.path, context.checkout, context.copies);
  if (links) await repointCopies(links);
  const warm = warmLayer(await downloadsKey(context));
  const failure = await withOwnHooks(context, worktree, async (inner): Promise<SetupFailure | undefined> => {
    for (const [index, command] of context.task.settings.setup.entries()) {
      const step = { run: command, worktree: slot.path, log: `${log}-${index + 1}` };
      const run = await runShell(inner, { ...step, installs: true, setUp: { trusted, warm } });
      if (!run.passed) return { ...run, command };
    }
    return undefined;
  });
  if (links && !failure) await refuseLinks(links);
  // Linux's sandbox shows the worktree as a mount of its own, and no link can cross that.
  if (links) await breakHardLinks(slot.path);
  if (trusted && !failure) await keepWarm(slot.path, warm);
  const provisioned = await noteProvisioned(worktree, copied);
  if (isInput && !failure) await slot.keepPreparation({ recipe, provisioned, isInput });
  const installed = context.task.settings.setup.length > 0 ? slot.preparation?.files : undefined;
  if (installed && (await holdsProjectCopy(worktree, installed))) {
    noteProjectCopy(context);
    slot.forgetPreparation();
  }
  return { worktree: { ...worktree, provisioned }, failure };
}

async function withoutNewSetUp(context: AttemptContext, worktree: Worktree): Promise<SetUpWorktree> {
  const links = linkSearch(context, worktree.cwd);
  // The copies were searched when they were made.
  if (links) await refuseLinks({ ...links, folders: [] });
  return { worktree };
}

async function removeSetUpLayer({ path }: Slot): Promise<void> {
  if (existsSync(setUpLayerOf(path))) await removeFolder(setUpLayerOf(path));
}

/** A base can hold the commits of the tasks that this one needs, which agents wrote. So `pinned` is the user's own. */
function checkoutOptions({ task: { base, pinned = base, settings } }: AttemptContext): CheckoutOptions {
  return { lfs: settings.lfs, pinned };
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

/** A hash of the settings, variables and copied files that set-up depends on. With an equal one, its files may be reused. */
export async function recipeOf({ task: { settings }, checkout, copies }: AttemptContext): Promise<string> {
  const { setup, setupInputs: inputs, teardown, env, network, sandbox, services = [] } = settings;
  const given = [pickVariables(env), await stampOfCopies(checkout, copies), ...services.map((service) => service.env)];
  return shortHash(JSON.stringify([setup, inputs, teardown, network, sandbox, ...given]));
}

/** Set-ups with the same key download the same packages, or nearly. */
async function downloadsKey({ repo, task: { base, pinned = base, settings } }: AttemptContext): Promise<string> {
  const entries = settings.setup.length > 0 ? fields(await git(repo, ['ls-tree', '-rz', '--full-tree', pinned])) : [];
  return JSON.stringify([repo.clone, settings.setup, entries.filter((entry) => dependencyList.test(entry))]);
}
