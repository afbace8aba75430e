import { execa } from 'execa';
import which from 'which';
import { z } from 'zod';
import { shownSections } from '../claim/sections.js';
import { SwarmError } from '../error/swarm-error.js';
import { remotesOf } from '../git/branches.js';
import { git, tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { oneLine } from '../report/markdown.js';
import { count } from '../report/wording.js';
import { readTable, writeRows } from '../store/documents.js';
import type { Project } from '../store/project.js';
import { decidingNumber } from '../task/task.js';
import { hasResult, type Landing } from './landing.js';
import { pullRequestText } from './pull-request-text.js';
import { type RemoteBranch, splitRemote, type Target } from './target.js';

const format = 1;
const ghDeadlineMs = 2 * 60_000;

/** The last pull request for a base branch. */
interface Opened {
  format: typeof format;
  head: string;
  commit: string;
  tasks: string[];
  /** False from the push until the pull request's text is that commit's. */
  described: boolean;
}

/** Where a pull request for the target would go. Asked before the checks, which may take long. */
export async function pullRequestBase(repo: Repository, { branch, name }: Target): Promise<RemoteBranch> {
  if (!(await which('gh', { nothrow: true }))) {
    throw new SwarmError('missing', {
      message: '--pr needs gh',
      hint: 'Install the GitHub CLI, and run gh auth login',
    });
  }
  if (branch === undefined) {
    const hint = 'Name one with --onto';
    throw new SwarmError('input', { message: `A pull request needs a branch to go to, and ${name} is none`, hint });
  }
  const upstream = await git(repo, ['for-each-ref', '--format=%(upstream:lstrip=2)', `refs/heads/${branch}`]);
  const remotes = await remotesOf(repo);
  const remote = remotes.length === 1 ? remotes[0] : remotes.find((known) => known === 'origin');
  // A branch that was cut from origin/main tracks that, but is not that.
  const tracked = upstream.endsWith(`/${branch}`) ? await splitRemote(repo, upstream) : undefined;
  const base = (await splitRemote(repo, branch)) ?? tracked ?? (remote && { remote, branch });
  if (base) return base;
  const hint = 'Add a remote named origin, or land --onto REMOTE/BRANCH';
  throw new SwarmError('missing', { message: '--pr finds no remote to push to', hint });
}

/** Pushes the land branch, and gives its pull request's address. An open one for the same tasks is brought up to date. */
export async function openPullRequest(
  project: Project,
  landing: Landing & { branch: string; commit: string },
  base: RemoteBranch,
): Promise<string> {
  const { repo, store, redact, notice } = project;
  const { branch, commit, landed } = landing;
  const fail = (step: string, output: string): never => {
    const message = `${step} failed: ${oneLine(redact(output))}`;
    throw new SwarmError('missing', { message, hint: `${branch} is ready here; mend that, and land again` });
  };
  const gh = async (args: string[], input = ''): Promise<string> => {
    const result = await execa('gh', ['pr', ...args], { cwd: repo.cwd, input, timeout: ghDeadlineMs, reject: false });
    return result.failed ? fail(`gh pr ${args[0]}`, result.stderr || `${result.shortMessage}`) : result.stdout.trim();
  };
  const openFrom = async (head: string): Promise<string | undefined> => {
    const listed = await gh(['list', '--head', head, '--base', base.branch, '--state', 'open', '--json', 'url']);
    return z.array(z.object({ url: z.string() })).parse(JSON.parse(listed))[0]?.url;
  };

  const field = `${base.remote}/${base.branch}`;
  const last = (await readTable<Opened>(store, 'pull-requests')).get(field);
  const continues = last?.format === format && last.tasks.some((id) => landed.includes(id));
  const earlier = continues ? await openFrom(last.head) : undefined;
  const head = earlier && last ? last.head : branch;
  const url = earlier ?? (await openFrom(branch));
  if (url && (!earlier || (last?.commit === commit && last.described))) return url;

  const unpushed = await tryGit(repo, ['rev-list', '--count', landing.base, `^refs/remotes/${field}`]);
  const extra = Number(unpushed.stdout);
  if (extra > 0) notice(`The pull request also has ${count(extra, 'commit')} of ${landing.onto} that ${field} lacks`);
  // The lease keeps whatever someone else has pushed there since.
  const lease = earlier ? [`--force-with-lease=refs/heads/${head}:${last?.commit}`] : [];
  const options = ['--no-follow-tags', '--recurse-submodules=no', ...lease];
  const pushed = await tryGit(repo, ['push', ...options, '--', base.remote, `${commit}:refs/heads/${head}`]);
  if (pushed.code !== 0) fail(`The push of ${head} to ${base.remote}`, pushed.stderr);
  const remember = (described: boolean): Promise<unknown> =>
    writeRows<Opened>(store, 'pull-requests', [[field, { format, head, commit, tasks: landed, described }]]);
  await remember(false);

  const evidence = (await store.getAll(landed)).filter(hasResult).map(async (task) => ({
    task,
    report: shownSections((await store.detail(task.id, decidingNumber(task))) ?? { answer: '' }),
  }));
  const { title, body } = pullRequestText(landing, await Promise.all(evidence), redact);
  const action = url ? ['edit', url] : ['create', '--head', head, '--base', base.branch];
  const printed = await gh([...action, '--title', title, '--body-file', '-'], body);
  await remember(true);
  return url ?? printed.split('\n').at(-1) ?? '';
}
