import { git, tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { oneLine } from '../report/markdown.js';
import { quoteWord } from '../shell/script.js';

/** A signer that takes longer is waiting for a passphrase or a touch. */
const signDeadlineMs = 15_000;
/** Leaves a signer no terminal or window to ask in. */
const unattended = { GPG_TTY: '', DISPLAY: '', WAYLAND_DISPLAY: '', SSH_ASKPASS_REQUIRE: 'never' };

type Commit = Record<'tree' | 'name' | 'email' | 'authored' | 'committed' | 'message', string>;

/** Oldest first. */
export async function readCommits(repo: Repository, ...range: string[]): Promise<[Commit, ...Commit[]]> {
  const format = '--format=%T%x00%an%x00%ae%x00%ad%x00%cd%x00%B%x00%x00';
  const output = await git(repo, ['rev-list', '--reverse', '--no-commit-header', '--date=raw', format, ...range]);
  const texts = output.split(/\0\0(?:\n|$)/).filter(Boolean);
  return texts.map((text) => {
    const [tree, name, email, authored, committed, message] = text.split('\0');
    return { tree, name, email, authored, committed, message };
  }) as [Commit, ...Commit[]];
}

/** The message, author and dates come from the result and the parent, so that the same landing gives the same commit. */
export async function commitAs(repo: Repository, result: string, tree: string, parent: string): Promise<string> {
  const [[own], [before]] = await Promise.all([readCommits(repo, '-1', result), readCommits(repo, '-1', parent)]);
  const isEarlier = Number.parseInt(own.authored, 10) < Number.parseInt(before.committed, 10);
  const env = { ...identity('AUTHOR', own), ...identity('COMMITTER', own, isEarlier ? before.committed : undefined) };
  return git(repo, ['commit-tree', '--no-gpg-sign', tree, '-p', parent], { input: `${own.message.trimEnd()}\n`, env });
}

/** Makes the commits from `base` to `tip` again, signed, with the user as their committer. If that fails, `tip` stands. */
export async function signCommits(
  repo: Repository,
  base: string,
  tip: string,
): Promise<{ commit: string; unsigned?: string }> {
  let commit = base;
  for (const own of await readCommits(repo, tip, `^${base}`)) {
    const env = { ...unattended, ...identity('AUTHOR', own) };
    const args = ['commit-tree', '--gpg-sign', own.tree, '-p', commit];
    const { code, stdout, stderr } = await tryGit(repo, args, { input: own.message, env, timeoutMs: signDeadlineMs });
    if (code === undefined) return { commit: tip, unsigned: `the signer gave no answer in ${signDeadlineMs / 1000} s` };
    const complaint = stderr.replace(/^(?:\[GNUPG:\].*|error: |fatal: )/gm, '');
    if (code !== 0) return { commit: tip, unsigned: oneLine(complaint, 160) };
    commit = stdout;
  }
  return { commit };
}

/** Whether `other` is the commits from `base` to `tip`, each with a signature. No two signatures need be alike. */
export async function isSignedCopy(repo: Repository, base: string, tip: string, other: string): Promise<boolean> {
  const contentOf = async (last: string): Promise<string> =>
    JSON.stringify((await readCommits(repo, last, `^${base}`)).map((commit) => ({ ...commit, committed: '' })));
  if ((await contentOf(tip)) !== (await contentOf(other))) return false;
  const raw = (await git(repo, ['rev-list', '--header', other, `^${base}`])).split('\0').filter(Boolean);
  return raw.every((commit) => /^gpgsig/m.test(commit)) && raw.at(-1)?.includes(`\nparent ${base}\n`) === true;
}

/** Signs a branch at a terminal, and returns to the branch that was checked out. */
export function signCommand(base: string, branch: string): string {
  return `git switch ${quoteWord(branch)} && git rebase --force-rebase --gpg-sign ${base.slice(0, 12)} && git checkout -`;
}

function identity(role: 'AUTHOR' | 'COMMITTER', of: Commit, date = of.authored): Record<string, string> {
  return { [`GIT_${role}_NAME`]: of.name, [`GIT_${role}_EMAIL`]: of.email, [`GIT_${role}_DATE`]: `@${date}` };
}
