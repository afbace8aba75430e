import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { shortHash } from '../config/home.js';
import { type GitOptions, type GitPlace, git, tryGit } from '../git/git.js';
import { withLock } from '../process/lock.js';
import { CheckoutError, shortGitError } from './check-out.js';

/** Where a submodule's commits may come from. None of it comes from a file that an agent could have written. */
export interface SubmoduleSource {
  name: string;
  url: string;
  /** Its folder in the user's checkout. */
  checkout: string;
  /** The places where the user may have a git folder for it. They are only read. */
  copies: string[];
  /** The folder for what swarm fetches itself. */
  downloads: string;
}

/** For reading the user's copies: a partial clone would fetch what it lacks, and so be written to. */
export const offline: GitOptions = { env: { GIT_ALLOW_PROTOCOL: 'none' } };

/** A git folder that has the commit: one of the user's, or else swarm's own, fetched from the submodule's URL. */
export async function findLender(source: SubmoduleSource, commit: string): Promise<string> {
  const cache = join(source.downloads, shortHash(source.url));
  for (const copy of [...source.copies, cache].filter((copy) => existsSync(copy))) {
    const lender = await commonDirWith(copy, commit);
    if (lender) return lender;
  }
  await withLock(cache, async () => (await commonDirWith(cache, commit)) ?? download(source, cache, commit));
  return cache;
}

/** A relative URL starts from that of the repository around it. */
export function resolveUrl(url: string, parent: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]+:)?(.*)$/s.exec(parent) ?? [];
  return host + posix.join(path, url);
}

async function commonDirWith(gitDir: string, commit: string): Promise<string | undefined> {
  const place = asBare(gitDir);
  // A partial clone can have the commit without its files.
  const objects = await tryGit(
    place,
    ['rev-list', '--objects', '--missing=print', '--quiet', '--no-walk', commit],
    offline,
  );
  if (objects.code !== 0 || objects.stdout !== '') return undefined;
  return git(place, ['rev-parse', '--path-format=absolute', '--git-common-dir']);
}

async function download({ name, url, checkout }: SubmoduleSource, cache: string, commit: string): Promise<void> {
  const format = commit.length === 64 ? 'sha256' : 'sha1';
  await git({ cwd: '/' }, ['init', '--bare', '--template=', `--object-format=${format}`, cache]);
  const place = { ...asBare(cache), settings: ['protocol.file.allow=always'] };
  const fetch = ['fetch', '--quiet', '--no-recurse-submodules', '--', url];
  const options = { env: { GIT_PROTOCOL_FROM_USER: '0' } };
  const branches = await tryGit(place, [...fetch, '+refs/heads/*:refs/remotes/origin/*'], options);
  // The ref keeps a commit that is on no branch, or whose branch is rewritten later.
  const pinned =
    branches.code === 0 ? await tryGit(place, [...fetch, `${commit}:refs/kept/${commit}`], options) : branches;
  if (pinned.code === 0) return;
  throw new CheckoutError(
    `the submodule ${name} needs commit ${commit.slice(0, 12)}, which is not in ${checkout} and cannot be fetched (${shortGitError(pinned.stderr)})`,
    `Run \`git submodule update --init --recursive\`, or go without it: \`git config submodule.${name}.update none\``,
  );
}

/** These calls need no files, and the folder that the repository's config names may be gone. */
export function asBare(gitDir: string): GitPlace {
  return { cwd: '/', gitDir };
}
