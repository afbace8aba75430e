import which from 'which';
import type { Settings } from '../config/settings.js';
import { fields, type GitPlace, git, tryGit } from '../git/git.js';
import { CheckoutError } from './check-out.js';

export const lfsFix =
  'Install Git LFS and run `git lfs install` and `git lfs fetch`, or set `lfs: pointers` in swarm.yaml to work without the content';

/** The git settings for a worktree at `commit`. `pinned` is the user's own commit, which it builds on. */
export async function lfsSettings(
  repo: GitPlace,
  lfs: Settings['lfs'],
  commit: string,
  pinned: string,
): Promise<string[]> {
  if (lfs === 'pointers') {
    // Where Git LFS is installed, it still turns what an agent writes into a pointer.
    const filter = (await which('git-lfs', { nothrow: true })) ? 'git-lfs filter-process --skip' : '';
    return [`process=${filter}`, 'clean=', 'smudge=', `required=${filter !== ''}`].map((key) => `filter.lfs.${key}`);
  }
  const redirected = commit !== pinned && (await git(repo, ['diff-tree', pinned, commit, '--', '.lfsconfig']));
  // Git LFS runs outside the sandbox, with the user's logins, so it must not call a server that an agent named.
  return redirected ? ['lfs.url=file:///dev/null'] : [];
}

/** Where no filter is configured, git checks pointers out in place of the content and says nothing. */
export async function requireLfsFilter(place: GitPlace): Promise<void> {
  const [file] = fields(await git(place, ['ls-files', '-z', '--', ':(attr:filter=lfs)']));
  if (file === undefined) return;
  if ((await tryGit(place, ['config', '--get-regexp', String.raw`^filter\.lfs\.(process|smudge)$`])).code === 0) return;
  throw new CheckoutError(`${file} is stored in Git LFS, whose filter is not installed`, lfsFix);
}
