import { createHash } from 'node:crypto';
import { z } from 'zod';
import { refuse } from '../../config/bad-input.js';
import type { Settings } from '../../config/settings.js';
import type { TaskSpec } from '../../task/spec.js';
import { clipTitle } from '../files/body.js';
import { type Argument, addressOf } from './address.js';
import { type GitHub, unless } from './client.js';
import { type Account, accountSchema, type Comment, commentSchema, type Trust } from './trust.js';
import { visibleCharacters, visibleText } from './visible.js';

const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string(),
  user: accountSchema,
  created_at: z.string().optional(),
  updated_at: z.string(),
  pull_request: z.unknown().optional(),
});
type Issue = z.infer<typeof issueSchema>;

const eventSchema = z.object({
  event: z.string(),
  actor: accountSchema,
  created_at: z.string(),
  label: z.object({ name: z.string() }).nullish(),
});
type IssueEvent = z.infer<typeof eventSchema>;

type IssueRequest = Exclude<Argument, { kind: 'feedback' }>;

/** An issue as it last passed the rules. `at` is by GitHub's clock. */
export interface Approved {
  format: 1;
  at: string;
  hash: string;
}

export interface IssueContext {
  github: GitHub;
  trust: Trust;
  settings: Settings;
  /** Approves an issue that is named by number as it is now, whoever has edited it. */
  force: boolean;
  /** The key is the request's kind and the issue's address. */
  approved: Map<string, Approved>;
}

export type Outcome = { file: string; why: string } | { file: string; spec: TaskSpec; approval: [string, Approved] };

/** Oldest first, and no pull requests. */
export async function findIssues(github: GitHub, request: IssueRequest): Promise<Issue[]> {
  if (request.kind === 'label') {
    const parameters = { labels: request.label, state: 'open', sort: 'created', direction: 'asc' };
    const listed = await github.list('GET /repos/{owner}/{repo}/issues', issueSchema, parameters);
    return listed.filter(({ pull_request }) => !pull_request).sort((a, b) => a.number - b.number);
  }
  const { arg, number } = request;
  const issue = await issueNumbered(github, number);
  const { owner, repo } = github.home;
  if (!issue)
    refuse(arg, `${owner}/${repo} has no such issue`, 'Check the number, GH_REPO, and what the token may read');
  if (issue.pull_request)
    refuse(arg, 'it is a pull request', 'For the comments on one of swarm’s own, use github:feedback');
  if (issue.number !== number) refuse(arg, 'it has been moved to another repository', 'Name it there');
  return [issue];
}

/** The issue as a task, or why it is not taken. Its text is only ever text: it sets no setting and no check. */
export async function readIssue(context: IssueContext, issue: Issue, request: IssueRequest): Promise<Outcome> {
  const { github, trust, settings } = context;
  const { number } = issue;
  const file = addressOf(github.home, number);
  if (issue.state !== 'open') return { file, why: 'it is closed' };
  const key = `${request.kind} ${file}`;
  const hash = sha256(JSON.stringify([issue.title, issue.body ?? '']));
  const earlier = context.approved.get(key);
  const why = await whyUntrusted(context, issue, request, earlier, earlier?.hash === hash);
  if (why !== undefined) return { file, why };

  const title = github.redact(visibleCharacters(issue.title)).replace(/\s+/g, ' ').trim();
  const own = `# ${title}\n\n${github.redact(visibleText(issue.body ?? ''))}`.trim();
  const comments = await trust.maintainers(await commentsOn(github, number));
  const added = comments.map(({ user, text }) => `## A comment by ${user?.login}, a maintainer\n\n${text}`);
  const name = `issue-${number}`;
  const text = `${[own, ...added].join('\n\n')}\n`;
  // Comments are not in the digest, or a "thanks" would have the work done again.
  const spec = { name, title: clipTitle(title) || name, file, text, digest: sha256(own), settings };
  return { file, spec, approval: [key, earlier?.hash === hash ? earlier : { format: 1, at: issue.updated_at, hash }] };
}

export function issueNumbered(github: GitHub, number: number): Promise<Issue | undefined> {
  return github.call('GET /repos/{owner}/{repo}/issues/{number}', issueSchema, { number }).catch(unless(404, 410));
}

export function commentsOn(github: GitHub, number: number): Promise<Comment[]> {
  return github.list('GET /repos/{owner}/{repo}/issues/{number}/comments', commentSchema, { number });
}

/** The history is read after the text, so it has every edit that the text has. */
async function whyUntrusted(
  { github, trust, force }: IssueContext,
  issue: Issue,
  request: IssueRequest,
  earlier: Approved | undefined,
  isUnchanged: boolean,
): Promise<string | undefined> {
  const { number } = issue;
  const events = await github.list('GET /repos/{owner}/{repo}/issues/{number}/events', eventSchema, { number });
  const approval =
    request.kind === 'label'
      ? lastLabelling(events, request.label)
      : { by: await trust.self(), at: force ? undefined : later(request.namedAt, earlier?.at) };
  const [isOwn, isApproved] = [await trust.isMaintainer(issue.user), await trust.isMaintainer(approval?.by)];
  const verb = request.kind === 'label' ? 'labelled' : 'named';
  if (!isOwn && !isApproved) {
    const message = `neither its author nor whoever ${verb} it is a person who can write to the repository`;
    if (request.kind === 'label') return message;
    refuse(request.arg, message, 'Copy what you want of it into a task file');
  }
  if (isUnchanged || (isApproved && approval?.at === undefined)) return undefined;

  const since = isApproved ? Date.parse(approval?.at ?? '') : 0;
  const again = request.kind === 'label' ? 'take the label off and put it on again' : 'name it with --force';
  const after = `after it was ${isApproved ? verb : 'written'}. Read it, and ${again}`;
  for (const { event, actor, created_at } of events) {
    if (event === 'renamed' && !(Date.parse(created_at) < since) && !(await trust.isMaintainer(actor)))
      return `a stranger edited its title ${after}`;
  }
  // Without a history: a stranger can edit no issue but their own, and any edit moves `updated_at`.
  const isSafe = isOwn || (Date.parse(issue.updated_at) <= since && approval?.at !== earlier?.at);
  const editors = (await trust.editorsOfIssue(number, since, issue.created_at)) ?? (isSafe ? 'maintainers' : 'unknown');
  if (editors === 'maintainers') return undefined;
  return editors === 'stranger' ? `a stranger edited it ${after}` : `GitHub does not say who edited it ${after}`;
}

/** An issue's template can set a label too, and then its author is the one who did. */
function lastLabelling(events: IssueEvent[], name: string): { by: Account; at: string } | undefined {
  const wanted = [name, ...name.split(',')].map((each) => each.trim().toLowerCase());
  const last = events
    .filter(({ event, label }) => event === 'labeled' && wanted.includes(label?.name.toLowerCase() ?? ''))
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at))
    .at(-1);
  return last && { by: last.actor, at: last.created_at };
}

function later(one: string | undefined, other: string | undefined): string | undefined {
  return one && other && Date.parse(other) > Date.parse(one) ? other : (one ?? other);
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
