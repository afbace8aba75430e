import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ownCargoTarget } from '../../sandbox/caches.js';
import { scratchOf } from '../../sandbox/scratch.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { changesSetup, setupInputs } from '../../worktree/setup-inputs.js';
import type { Worktree } from '../../worktree/worktree.js';

/**
 * Runs `work` on the commit with other text in some of its files. Gives nothing if set-up fails on that. The text is in
 * no git object, and the worktree has no job, so nothing of it is saved after a kill.
 */
export async function withMutatedFiles<T>(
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
