import { git, tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { oneLine } from '../report/markdown.js';
import { quoteWord } from '../shell/script.js';

/** A signer that takes longer is waiting for a passphrase or a touch. */
const signDeadlineMs = 15_000;
/** Leaves a signer no terminal or window to ask in. */
const unattended = { GPG_TTY: '', DISPLAY: '', WAYLAND_DISPLAY: '', SSH_ASKPASS_REQUIRE: 'never' };

export async function wantsSignatures(repo: Repository): Promise<boolean> {
  return (await tryGit(repo, ['config', '--type=bool', 'commit.gpgsign'])).stdout === 'true';
}

/** Makes the commits from `base` to `tip` again, signed, with the user as their committer. Gives the last, or why not. */
export async function signCommits(
  repo: Repository,
  base: string,
  tip: string,
): Promise<{ commit: string } | { why: string }> {
  let commit = base;
  for (const [tree = '', name = '', email = '', date = '', input] of await describe(repo, base, tip)) {
    const env = { ...unattended, GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
    const args = ['commit-tree', '--gpg-sign', tree, '-p', commit];
    const { code, stdout, stderr } = await tryGit(repo, args, { input, env, timeoutMs: signDeadlineMs });
    if (code === undefined) return { why: `the signer gave no answer in ${signDeadlineMs / 1000} s` };
    if (code !== 0) return { why: oneLine(stderr.replace(/^(?:\[GNUPG:\].*|error: |fatal: )/gm, ''), 160) };
    commit = stdout;
  }
  return { commit };
}

/** Whether `other` is the commits from `base` to `tip`, each with a signature. No two signatures need be alike. */
export async function isSignedCopy(repo: Repository, base: string, tip: string, other: string): Promise<boolean> {
  const [ours, theirs] = await Promise.all([describe(repo, base, tip), describe(repo, base, other)]);
  if (JSON.stringify(ours) !== JSON.stringify(theirs)) return false;
  const raw = (await git(repo, ['rev-list', '--header', other, `^${base}`])).split('\0').filter(Boolean);
  return raw.every((commit) => /^gpgsig/m.test(commit)) && raw.at(-1)?.includes(`\nparent ${base}\n`) === true;
}

/** Signs a branch at a terminal, and returns to the branch that was checked out. */
export function signCommand(base: string, branch: string): string {
  return `git switch ${quoteWord(branch)} && git rebase --force-rebase --gpg-sign ${base.slice(0, 12)} && git checkout -`;
}

/** Oldest first: each commit's tree, author, date and message. */
async function describe(repo: Repository, base: string, tip: string): Promise<string[][]> {
  const format = '--format=%T%x00%an%x00%ae%x00%ad%x00%B%x00%x00';
  const output = await git(repo, [
    'rev-list',
    '--reverse',
    '--no-commit-header',
    '--date=raw',
    format,
    tip,
    `^${base}`,
  ]);
  return output.split(/\0\0(?:\n|$)/).flatMap((commit) => (commit ? [commit.split('\0')] : []));
}
