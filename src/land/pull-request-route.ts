import { execa } from 'execa';
import which from 'which';
import { SwarmError } from '../error/swarm-error.js';
import { remotesOf } from '../git/branches.js';
import { tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { splitRemote } from './landed.js';
import type { Target } from './target.js';

/** A repository on a GitHub host. */
export interface Hosted {
  host: string;
  owner: string;
  name: string;
}

/** Where the land branch is pushed, and where its pull request is opened. `hosted` is absent if a URL does not tell. */
export interface Route {
  head: { remote: string; hosted?: Hosted };
  base: { remote: string; hosted?: Hosted; branch: string };
}

/** Asked before the checks, which may take long. */
export async function pullRequestRoute(repo: Repository, target: Target): Promise<Route> {
  if (!(await which('gh', { nothrow: true }))) {
    const hint = 'Install the GitHub CLI, and run gh auth login';
    throw new SwarmError('missing', { message: '--pr needs gh', hint });
  }
  if (target.branch === undefined) {
    const message = `A pull request needs a branch to go to, and ${target.name} is none`;
    throw new SwarmError('input', { message, hint: 'Name one with --onto' });
  }
  const remotes = await remotesOf(repo);
  const known = (name: string | undefined): string | undefined => remotes.find((remote) => remote === name);
  const named = splitRemote(remotes, target.branch);
  const branch = named?.branch ?? target.branch;
  const tracked = known(await config(repo, `branch.${branch}.remote`));
  const usual = tracked ?? known('origin') ?? named?.remote ?? (remotes.length === 1 ? remotes[0] : undefined);
  const pushRemote = await config(repo, `branch.${branch}.pushRemote`);
  const push = pushRemote ?? (await config(repo, 'remote.pushDefault')) ?? usual;
  if (push === undefined) {
    const hint = 'Add a remote named origin, set remote.pushDefault, or land --onto REMOTE/BRANCH';
    throw new SwarmError('missing', { message: '--pr finds no remote to push to', hint });
  }

  const upstream = tracked !== undefined && tracked !== push ? tracked : known('upstream');
  const base = named
    ? { remote: named.remote, hosted: await hostedAt(repo, named.remote, 'url') }
    : await ghDefault(repo, remotes, upstream ?? usual ?? push);
  return { head: { remote: push, hosted: await hostedAt(repo, push, 'pushurl') }, base: { ...base, branch } };
}

/** The repository whose issues this clone works on, chosen as gh would. */
export async function homeRepository(repo: Repository): Promise<Hosted | undefined> {
  const remotes = await remotesOf(repo);
  const usual = ['upstream', 'github', 'origin'].find((name) => remotes.includes(name));
  return (await ghDefault(repo, remotes, usual ?? remotes[0] ?? '')).hosted;
}

/** `gh repo set-default` marks a remote as `base`, or notes there the name of a repository that has no remote. */
async function ghDefault(repo: Repository, remotes: string[], fallback: string): Promise<Route['head']> {
  const marks = await Promise.all(remotes.map((remote) => config(repo, `remote.${remote}.gh-resolved`)));
  const remote = remotes[marks.findIndex(Boolean)] ?? fallback;
  const fetched = await hostedAt(repo, remote, 'url');
  const chosen = process.env.GH_REPO?.trim() || marks.find((mark) => mark?.includes('/'));
  if (!chosen) return { remote, hosted: fetched };
  const host = chosen.split('/').length === 2 ? `${fetched?.host ?? usualHost()}/` : '';
  return { remote, hosted: parseRemoteUrl(chosen) ?? parseRemoteUrl(`https://${host}${chosen}`) };
}

/** As gh takes it after `--repo`, and as people know it. */
export function nameOfHosted({ host, owner, name }: Hosted): string {
  return `${host === usualHost() ? '' : `${host}/`}${owner}/${name}`;
}

/** `insteadOf` may turn a short name into the address, or the address into a mirror's path, so both forms are read. */
async function hostedAt(repo: Repository, remote: string, key: 'url' | 'pushurl'): Promise<Hosted | undefined> {
  const { stdout } = await tryGit(repo, ['remote', 'get-url', ...(key === 'pushurl' ? ['--push'] : []), '--', remote]);
  const written = await Promise.all([key, 'url'].map((each) => config(repo, `remote.${remote}.${each}`)));
  // Git also takes a URL in place of a remote's name.
  const url = [stdout, ...written, remote].find((each) => each && parseRemoteUrl(each));
  const hosted = url === undefined ? undefined : parseRemoteUrl(url);
  return hosted && !/^https?:/i.test(url ?? '') ? { ...hosted, host: await realHost(hosted.host) } : hosted;
}

/** Reads `https://host/owner/name.git`, `ssh://git@host:22/owner/name` and `git@host:owner/name`. A login is left out. */
export function parseRemoteUrl(url: string): Hosted | undefined {
  const start = /^(?:[a-z+]+:\/\/(?:[^/]*@)?(\w[\w.-]*)(?::\d+)?\/|(?:[^/@]*@)?(\w[\w.-]*):(?!\/\/)\/?)/i.exec(url);
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url.slice(start?.[0].length)) ?? [];
  const host = start?.[1] ?? start?.[2];
  return host && owner && name ? { host: host.toLowerCase(), owner, name } : undefined;
}

function usualHost(): string {
  return process.env.GH_HOST || 'github.com';
}

async function config(repo: Repository, key: string): Promise<string | undefined> {
  return (await tryGit(repo, ['config', '--get', key])).stdout || undefined;
}

/** People with two accounts reach GitHub by an alias in their ssh settings. `-G` only prints those. */
async function realHost(alias: string): Promise<string> {
  const { stdout } = await execa('ssh', ['-G', alias], { reject: false, timeout: 5000, stdin: 'ignore' });
  return (/^hostname (\S+)$/m.exec(stdout ?? '')?.[1] ?? alias).replace(/^ssh\.github\.com$/, 'github.com');
}
