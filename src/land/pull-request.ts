import { execa } from 'execa';
import { z } from 'zod';
import { shownSections } from '../claim/sections.js';
import { SwarmError } from '../error/swarm-error.js';
import { tryGit } from '../git/git.js';
import { oneLine } from '../report/markdown.js';
import { count } from '../report/wording.js';
import { readTable, writeRows } from '../store/documents.js';
import type { Project } from '../store/project.js';
import { successorOf } from '../store/successors.js';
import type { TaskStore } from '../store/task-store.js';
import { decidingNumber } from '../task/task.js';
import { signCommand } from './commits.js';
import { hasResult, type Landing } from './landing.js';
import { nameOfHosted, type Route } from './pull-request-route.js';
import { pullRequestText } from './pull-request-text.js';

const format = 1;
const ghDeadlineMs = 2 * 60_000;

const listSchema = z.array(
  z.object({ url: z.string(), headRepositoryOwner: z.object({ login: z.string().optional() }).nullish() }),
);

/** A pull request that swarm has opened, as it was last pushed. */
export interface Opened {
  format: typeof format;
  head: string;
  commit: string;
  tasks: string[];
  /** False from the push until the pull request's text is that commit's. */
  described: boolean;
  url?: string;
}

/** By `REMOTE/BRANCH HEAD`, or by `REMOTE/BRANCH` alone. Some may have been closed since. */
export async function openedPullRequests(store: TaskStore): Promise<Map<string, Opened>> {
  return new Map([...(await readTable<Opened>(store, 'pull-requests'))].filter(([, row]) => row.format === format));
}

/** Pushes the land branch, if there is one, and opens a pull request. An open one for the same tasks is brought up to date. */
export async function openPullRequest(
  project: Project,
  landing: Landing,
  { head: from, base }: Route,
): Promise<Pick<Landing, 'pullRequest' | 'repositories'>> {
  const { repo, store, redact, notice } = project;
  const { branch, commit, landed, unsigned } = landing;
  if (!branch || !commit) return {};
  if (unsigned !== undefined) {
    const message = `${branch} was not pushed, since its commits could not be signed: ${unsigned}`;
    const hint = `Sign them, and run this again: ${signCommand(landing.base, branch)}`;
    throw new SwarmError('missing', { message, hint });
  }
  const repositories = { from: nameOf(from), to: nameOf(base) };
  const fail = (step: string, output: string): never => {
    const message = `${step} failed: ${oneLine(redact(output))}`;
    throw new SwarmError('missing', { message, hint: `${branch} is ready here; mend that, and land again` });
  };
  const where = base.hosted ? ['--repo', nameOfHosted(base.hosted)] : [];
  const owner = from.hosted?.owner;
  const isFork = owner !== undefined && base.hosted !== undefined && !isSameOwner(owner, base.hosted.owner);
  const gh = async (args: string[], input = ''): Promise<string> => {
    const options = { cwd: repo.cwd, input, timeout: ghDeadlineMs, reject: false };
    const result = await execa('gh', ['pr', ...args, ...where], options);
    return result.failed ? fail(`gh pr ${args[0]}`, result.stderr || `${result.shortMessage}`) : result.stdout.trim();
  };
  const openFrom = async (head: string): Promise<string | undefined> => {
    const which = ['--head', head, '--base', base.branch, '--state', 'open'];
    const listed = await gh(['list', ...which, '--json', 'url,headRepositoryOwner']);
    // `list` takes no owner in `--head`, and another fork may have a branch of this name.
    const isOurs = (login?: string): boolean => !owner || !login || isSameOwner(login, owner);
    return listSchema.parse(JSON.parse(listed)).find((open) => isOurs(open.headRepositoryOwner?.login))?.url;
  };

  const field = `${base.remote}/${base.branch}`;
  let last: (Opened & { key: string }) | undefined;
  for (const [key, opened] of await openedPullRequests(store)) {
    if (key.split(' ')[0] !== field) continue;
    // A revision or a fix stands for the task that it has replaced.
    const tasks = await Promise.all((await store.getAll(opened.tasks)).map((task) => successorOf(store, task)));
    const isShared = tasks.some(({ id }) => landed.includes(id));
    if (!isShared && tasks.some(hasResult)) continue;
    const url = isShared && (await openFrom(opened.head));
    if (!url) await writeRows(store, 'pull-requests', [[key, undefined]]);
    else if (!last || opened.tasks.length > last.tasks.length) last = { ...opened, key, url };
  }
  const head = last?.head ?? branch;
  const url = last?.url ?? (await openFrom(branch));
  if (url && (!last || (last.commit === commit && last.described))) return { pullRequest: url, repositories };

  const unpushed = await tryGit(repo, ['rev-list', '--count', landing.base, `^refs/remotes/${field}`]);
  const extra = Number(unpushed.stdout);
  if (extra > 0) notice(`The pull request also has ${count(extra, 'commit')} of ${landing.onto} that ${field} lacks`);
  // The lease keeps whatever someone else has pushed there since.
  const lease = last ? [`--force-with-lease=refs/heads/${head}:${last.commit}`] : [];
  const options = ['--no-follow-tags', '--recurse-submodules=no', ...lease];
  const pushed = await tryGit(repo, ['push', ...options, '--', from.remote, `${commit}:refs/heads/${head}`]);
  if (pushed.code !== 0) fail(`The push of ${head} to ${repositories.from}`, pushed.stderr);
  const row = last?.key ?? `${field} ${branch}`;
  const remember = (described: boolean, url?: string): Promise<unknown> =>
    writeRows<Opened>(store, 'pull-requests', [[row, { format, head, commit, tasks: landed, described, url }]]);
  await remember(false, url);

  const evidence = (await store.getAll(landed)).filter(hasResult).map(async (task) => ({
    task,
    report: shownSections((await store.detail(task.id, decidingNumber(task))) ?? { answer: '' }),
  }));
  const { title, body } = pullRequestText(landing, await Promise.all(evidence), redact, base.hosted);
  const action = url ? ['edit', url] : ['create', '--head', isFork ? `${owner}:${head}` : head, '--base', base.branch];
  const printed = await gh([...action, '--title', title, '--body-file', '-'], body);
  const pullRequest = url ?? printed.split('\n').at(-1) ?? '';
  await remember(true, pullRequest);
  return { pullRequest, repositories };
}

/** For a person. A remote may be a URL, whose login is left out. */
function nameOf({ remote, hosted }: Route['head']): string {
  return hosted ? nameOfHosted(hosted) : remote.replace(/\/\/[^/]*@/, '//');
}

function isSameOwner(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}
