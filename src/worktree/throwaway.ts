import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ownCargoTarget } from '../sandbox/caches.js';
import { scratchOf } from '../sandbox/scratch.js';
import { withOwnSlot } from './pool.js';
import type { AttemptContext } from './run-command.js';
import { setUp, tearDown } from './set-up.js';
import { changesSetup } from './setup-inputs.js';
import type { Worktree } from './worktree.js';

/** Runs `work` on the commit with other text in some of its files. Gives nothing if set-up fails on that. */
export type WithFiles = <T>(
  files: Map<string, string>,
  purpose: string,
  work: (context: AttemptContext, worktree: Worktree) => Promise<T>,
) => Promise<T | undefined>;

/**
 * For code that must never be kept. It is in no git object, and its worktree serves nothing else. That worktree has
 * no job, so after a kill it is removed and nothing of it is saved.
 */
export async function withThrowawayCheckout(
  outer: AttemptContext,
  commit: string,
  use: (withFiles: WithFiles) => Promise<void>,
): Promise<void> {
  const mayBuild = await changesSetup(outer, commit);
  await withOwnSlot(outer.repo, (slot) => {
    // Without a sandbox, Cargo would leave this build in a shared folder, and take it for the user's next one.
    const context = { ...outer, variables: outer.task.settings.sandbox ? {} : ownCargoTarget(scratchOf(slot.path)) };
    return use(async (files, purpose, work) => {
      const write = async (): Promise<void> => {
        for (const [path, text] of files) await writeFile(join(slot.path, path), text);
      };
      try {
        const { worktree, failure } = await setUp(
          context,
          slot,
          commit,
          `${purpose}-setup`,
          mayBuild ? write : undefined,
        );
        if (failure) return undefined;
        // A set-up that only installs packages runs first, so that one run of it serves every variant.
        if (!mayBuild) await write();
        return await work(context, worktree);
      } finally {
        await tearDown(context, slot.path, `${purpose}-teardown`);
      }
    });
  });
}
