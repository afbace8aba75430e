import pLimit from 'p-limit';
import { gather, refuse } from '../../config/bad-input.js';
import type { Settings } from '../../config/settings.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import { homeRepository } from '../../land/pull-request-route.js';
import type { Skipped } from '../../publish/views.js';
import { readTable } from '../../store/documents.js';
import type { Project } from '../../store/project.js';
import { openQuestions } from '../../store/successors.js';
import type { TaskSpec } from '../../task/spec.js';
import type { WantedChange } from '../revision.js';
import { type Argument, addressOf, configuredApi, type HostedRepo, isSameName, issueAt } from './address.js';
import { GitHub } from './client.js';
import { readFeedback } from './feedback.js';
import { type Approved, findIssues, type IssueContext, type Outcome, readIssue } from './issues.js';
import { replyTo } from './status-comment.js';
import { Trust } from './trust.js';

/** GitHub counts many requests at once as abuse. */
const mostAtOnce = 4;

/** All that a submit takes from GitHub. Reading it changes nothing, here or there. */
export interface FromGitHub {
  specs: TaskSpec[];
  skipped: Skipped[];
  changes: WantedChange[];
  /** To the question that a task asked in that round. */
  answers: { id: string; round: number; text: string }[];
  approvals: [string, Approved][];
}

export async function readGitHub(
  project: Project,
  requests: Argument[],
  { settings, force }: { settings: Settings; force: boolean },
): Promise<FromGitHub> {
  const { store, notice } = project;
  const github = await GitHub.open(await homeFor(project, requests), { notice });
  const trust = new Trust(github, notice);
  const approved = await readTable<Approved>(store, 'approved-issues');
  const outcomes = await readIssues({ github, trust, settings, force, approved }, requests, notice);
  const taken = outcomes.filter((outcome) => 'spec' in outcome);
  const specs = [...new Map(taken.map(({ file, spec }) => [file, spec])).values()];
  const left = outcomes.filter((it): it is Skipped => 'why' in it && !specs.some(({ file }) => file === it.file));

  const wantsFeedback = requests.some(({ kind }) => kind === 'feedback');
  const answers: FromGitHub['answers'] = [];
  for (const task of await store.getAll(await openQuestions(store))) {
    const number = issueAt(task.file)?.number;
    if (!number || task.file !== addressOf(github.home, number) || !task.settings.issueComments) continue;
    // An issue that is queued anew has the reply in its text.
    const spec = specs.find(({ file }) => file === task.file);
    if (spec ? force || spec.digest !== task.digest : !wantsFeedback && !left.some(({ file }) => file === task.file))
      continue;
    const text = await replyTo(github, trust, task, number);
    if (text) answers.push({ id: task.id, round: task.round, text: project.redact(text) });
  }
  const { changes = [], skipped = [] } = wantsFeedback ? await readFeedback(project, github, trust) : {};
  return { specs, skipped: [...left, ...skipped], changes, answers, approvals: taken.map(({ approval }) => approval) };
}

async function readIssues(context: IssueContext, requests: Argument[], notice: Project['notice']): Promise<Outcome[]> {
  const [outcomes, problems]: [Outcome[], Problem[]] = [[], []];
  const limit = pLimit(mostAtOnce);
  for (const request of requests) {
    if (request.kind === 'feedback') continue;
    await gather(problems, async () => {
      const issues = await findIssues(context.github, request);
      if (request.kind === 'label' && issues.length === 0) notice(`No open issue has the label "${request.label}"`);
      const read = limit.map(issues, (issue) => readIssue(context, issue, request));
      outcomes.push(...(await read.finally(() => limit.clearQueue())));
    });
  }
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return outcomes;
}

/** The clone and the user's variables say where requests go. A URL among the arguments never does. */
async function homeFor({ repo }: Project, requests: Argument[]): Promise<HostedRepo> {
  const hosted = await homeRepository(repo);
  if (!hosted) {
    const message = 'No remote of this clone is a repository on GitHub';
    throw new SwarmError('missing', { message, hint: 'Name one: GH_REPO=OWNER/NAME' });
  }
  const site = `https://${hosted.host}`;
  const home = { site: configuredApi()?.site ?? site, owner: hosted.owner, repo: hosted.name };
  for (const request of requests) {
    if (request.kind !== 'issue' || !request.home) continue;
    const named = request.home;
    const isThisSite = [site, home.site].includes(named.site.replace(/^http:(?=\/\/github\.com$)/, 'https:'));
    if (isThisSite && isSameName(named, home)) continue;
    const message = `${addressOf(named, request.number)} is not an issue of ${home.site}/${home.owner}/${home.repo}`;
    refuse(undefined, message, 'If this project keeps its issues there, say so: GH_REPO=HOST/OWNER/NAME');
  }
  return home;
}
