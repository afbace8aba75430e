import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { tryGit } from '../git/git.js';
import { removeFolder } from '../process/folders.js';
import { withoutSecrets } from '../sandbox/logins.js';
import { scratchOf } from '../sandbox/scratch.js';
import type { AttemptContext } from './attempt-context.js';
import { mendGitDir, resetHead } from './git-dir.js';
import type { Worktree } from './worktree.js';

/**
 * Runs set-up with git's config and hooks in a folder that is thrown away, since husky, lefthook and their like write
 * to the folder that all worktrees share. Linux's sandbox has mounts for that.
 */
export async function withOwnHooks<T>(
  context: AttemptContext,
  worktree: Worktree,
  work: (context: AttemptContext) => Promise<T>,
): Promise<T> {
  const { repo, task } = context;
  const { sandbox, setup } = task.settings;
  if (setup.length === 0 || (sandbox && process.platform === 'linux')) return work(context);
  const own = join(scratchOf(worktree.cwd), 'git');
  const real = (name: string): string => join(repo.commonDir, name);
  try {
    await mkdir(join(own, 'hooks'), { recursive: true });
    for (const name of await readdir(repo.commonDir))
      if (!/^(?:config|hooks|info)$|\.lock$/.test(name)) await symlink(real(name), join(own, name));
    if (existsSync(real('info'))) await cp(real('info'), join(own, 'info'), { recursive: true, dereference: true });
    const scrubbed = sandbox ? withoutSecrets(real('config')) : undefined;
    await writeFile(join(own, 'config'), scrubbed ?? (await readFile(real('config'))), { mode: 0o600 });
    await tryGit(repo, ['config', '--file', join(own, 'config'), '--unset-all', 'core.hooksPath']);
    await writeFileAtomic(join(worktree.gitDir, 'commondir'), `${own}\n`, { fsync: false });
    const settings = { ...task.settings, sandbox: sandbox && { ...sandbox, write: [...sandbox.write, own] } };
    return await work({ ...context, task: { ...task, settings } });
  } finally {
    // Before swarm runs git here, which must not read a config that set-up wrote.
    mendGitDir(worktree);
    await resetHead(worktree);
    await removeFolder(own);
  }
}
