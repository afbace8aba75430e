import { execa } from 'execa';
import which from 'which';
import { SwarmError } from '../error/swarm-error.js';
import { remotesOf } from '../git/branches.js';
import { tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { splitRemote, type Target } from './target.js';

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
  const config = async (key: string): Promise<string | undefined> =>
    (await tryGit(repo, ['config', '--get', key])).stdout || undefined;
  const remotes = await remotesOf(repo);
  const known = (name: string | undefined): string | undefined => remotes.find((remote) => remote === name);
  const named = await splitRemote(repo, target.branch);
  const branch = named?.branch ?? target.branch;
  const tracked = known(await config(`branch.${branch}.remote`));
  const usual = tracked ?? known('origin') ?? named?.remote ?? (remotes.length === 1 ? remotes[0] : undefined);
  const push = (await config(`branch.${branch}.pushRemote`)) ?? (await config('remote.pushDefault')) ?? usual;
  if (push === undefined) {
    const hint = 'Add a remote named origin, set remote.pushDefault, or land --onto REMOTE/BRANCH';
    throw new SwarmError('missing', { message: '--pr finds no remote to push to', hint });
  }

  // `gh repo set-default` marks a remote as `base`, or notes there the name of a repository that has no remote.
  const marks = await Promise.all(remotes.map((remote) => config(`remote.${remote}.gh-resolved`)));
  const marked = remotes[marks.findIndex(Boolean)];
  const upstream = tracked !== undefined && tracked !== push ? tracked : known('upstream');
  const remote = named?.remote ?? marked ?? upstream ?? usual ?? push;
  const chosen = named ? undefined : process.env.GH_REPO || marks.find((mark) => mark?.includes('/'));
  const fetched = await hostedAt(repo, remote, 'url');
  const hosted = chosen ? hostedByName(chosen, fetched?.host) : fetched;
  return { head: { remote: push, hosted: await hostedAt(repo, push, 'pushurl') }, base: { remote, hosted, branch } };
}

/** The repository whose issues this clone works on, chosen as gh would. */
export async function homeRepository(repo: Repository): Promise<Hosted | undefined> {
  const remotes = await remotesOf(repo);
  const marks = await Promise.all(
    remotes.map(async (remote) => (await tryGit(repo, ['config', '--get', `remote.${remote}.gh-resolved`])).stdout),
  );
  const usual = ['upstream', 'github', 'origin'].find((name) => remotes.includes(name));
  const remote = remotes[marks.findIndex(Boolean)] ?? usual ?? remotes[0];
  const fetched = remote === undefined ? undefined : await hostedAt(repo, remote, 'url');
  const chosen = process.env.GH_REPO?.trim() || marks.find((mark) => mark.includes('/'));
  return chosen ? hostedByName(chosen, fetched?.host) : fetched;
}

/** As gh takes it after `--repo`, and as people know it. */
export function nameOfHosted({ host, owner, name }: Hosted): string {
  return `${host === (process.env.GH_HOST || 'github.com') ? '' : `${host}/`}${owner}/${name}`;
}

/** `insteadOf` may turn a short name into the address, or the address into a mirror's path, so both forms are read. */
async function hostedAt(repo: Repository, remote: string, key: 'url' | 'pushurl'): Promise<Hosted | undefined> {
  const asked = [
    ['remote', 'get-url', ...(key === 'pushurl' ? ['--push'] : []), '--', remote],
    ['config', '--get', `remote.${remote}.${key}`],
    ['config', '--get', `remote.${remote}.url`],
  ];
  const urls = await Promise.all(asked.map(async (args) => (await tryGit(repo, args)).stdout));
  // Git also takes a URL in place of a remote's name.
  const url = [...urls, remote].find(parseRemoteUrl);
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

function hostedByName(text: string, host = process.env.GH_HOST || 'github.com'): Hosted | undefined {
  return parseRemoteUrl(text) ?? parseRemoteUrl(`https://${text.split('/').length === 2 ? `${host}/` : ''}${text}`);
}

/** People with two accounts reach GitHub by an alias in their ssh settings. `-G` only prints those. */
async function realHost(alias: string): Promise<string> {
  const { stdout } = await execa('ssh', ['-G', alias], { reject: false, timeout: 5000, stdin: 'ignore' });
  return (/^hostname (\S+)$/m.exec(stdout ?? '')?.[1] ?? alias).replace(/^ssh\.github\.com$/, 'github.com');
}
