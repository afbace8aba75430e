import { type GitPlace, gitClient } from './git.js';

export async function currentBranch(repo: GitPlace): Promise<string | undefined> {
  return (await (await gitClient(repo)).raw('branch', '--show-current')) || undefined;
}

/** By name, as in `main` and `origin/main`. */
export async function branchTips(repo: GitPlace): Promise<Map<string, string>> {
  const format = '--format=%(refname:lstrip=2) %(objectname)';
  const listed = await (await gitClient(repo)).raw(
    'for-each-ref',
    '--sort=-refname',
    format,
    'refs/heads',
    'refs/remotes',
  );
  return new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
}

/** The worktree in which a branch is checked out, if any. */
export async function checkoutOf(repo: GitPlace, branch: string): Promise<string | undefined> {
  const client = await gitClient(repo);
  return (await client.raw('for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`)) || undefined;
}

export async function remotesOf(repo: GitPlace): Promise<string[]> {
  return (await (await gitClient(repo)).getRemotes()).map(({ name }) => name);
}

/** It only leads to a remark, so a status that fails, say for want of a filter, must not stop a command. */
export async function isDirty(repo: GitPlace): Promise<boolean> {
  const status = (await gitClient(repo)).status(['--untracked-files=no', '--no-ahead-behind']);
  return status.then(({ files }) => files.length > 0).catch(() => false);
}
