import { SwarmError } from '../error/swarm-error.js';
import { remotesOf } from './branches.js';
import { git, tryGit } from './git.js';
import { type Repository, withRepositoryLock } from './repository.js';

export async function findCommit(repo: Repository, revision: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(repo, [
    'rev-parse',
    '-q',
    '--verify',
    '--end-of-options',
    `${revision}^{commit}`,
  ]);
  return code === 0 ? stdout : undefined;
}

export async function isAncestor(repo: Repository, older: string, newer: string): Promise<boolean> {
  return (await tryGit(repo, ['merge-base', '--is-ancestor', older, newer])).code === 0;
}

/** The commit that a `base` setting names now. A remote's branch is fetched first. */
export async function resolveBase(repo: Repository, base: string): Promise<string> {
  await fetchIfRemote(repo, base);
  const commit = await findCommit(repo, base);
  if (commit !== undefined) return commit;
  if (base === 'HEAD') {
    throw new SwarmError('missing', {
      message: 'This repository has no commit yet',
      hint: 'Make one first: git add -A && git commit -m "Start"',
    });
  }
  throw new SwarmError('input', {
    message: `The base "${base}" is not a commit in this repository`,
    hint: 'Name a branch, a tag or a commit',
  });
}

/** The branch, local or remote, whose tip a `base` setting names. */
export async function branchOf(repo: Repository, base: string): Promise<string | undefined> {
  const { stdout } = await tryGit(repo, [
    'rev-parse',
    '--symbolic-full-name',
    '--verify',
    '-q',
    '--end-of-options',
    base,
  ]);
  return /^refs\/(?:heads|remotes)\/(.+)$/.exec(stdout)?.[1];
}

/** Creates the ref unless it exists, and returns the commit that it holds. */
export async function createRef(repo: Repository, ref: string, commit: string): Promise<string> {
  const { code, stderr } = await tryGit(repo, ['-c', 'core.filesRefLockTimeout=3000', 'update-ref', ref, commit, '']);
  const held = code === 0 ? commit : await findCommit(repo, ref);
  if (held === undefined) throw new Error(`Cannot create ${ref}: ${stderr.trim()}`);
  return held;
}

/** An unsigned commit, by the user if git knows who that is. */
export async function commitTree(repo: Repository, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', tree, ...parents.flatMap((parent) => ['-p', parent])];
  const asUser = await tryGit(repo, ['-c', 'user.useConfigOnly=true', ...args], { input: message });
  if (asUser.code === 0) return asUser.stdout;
  const [name, email] = ['swarm', 'swarm@localhost'];
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  return git(repo, args, { input: message, env });
}

async function fetchIfRemote(repo: Repository, base: string): Promise<void> {
  if (!base.includes('/')) return;
  const remote = (await remotesOf(repo)).find((name) => base.startsWith(`${name}/`));
  if (remote === undefined) return;
  const branch = base.slice(remote.length + 1).replace(/[~^].*/, '');
  const refspecs = branch === 'HEAD' ? [] : [`+refs/heads/${branch}:refs/remotes/${remote}/${branch}`];
  const { code, stderr } = await withRepositoryLock(repo, () =>
    tryGit(repo, ['fetch', '--no-tags', '--no-write-fetch-head', '--', remote, ...refspecs], { timeoutMs: 120_000 }),
  );
  if (code === 0) return;
  throw new SwarmError(stderr.includes("couldn't find remote ref") ? 'input' : 'missing', {
    message: `Cannot fetch the base ${base} (${stderr.trim().split('\n')[0]})`,
    hint: 'Check the name and the remote, or set a local base',
  });
}
