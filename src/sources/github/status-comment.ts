import { join } from 'node:path';
import { messageOf } from '../../error/swarm-error.js';
import { withLock } from '../../process/lock.js';
import type { Redact } from '../../redact/redact.js';
import { fence, inlineCode } from '../../report/markdown.js';
import { proofMeaning } from '../../report/wording.js';
import { readTable, writeRows } from '../../store/documents.js';
import type { Project } from '../../store/project.js';
import { whyNotReady } from '../../task/ready.js';
import { decidingAttempt, questionsOf, type Task } from '../../task/task.js';
import { stateFolder } from '../../worktree/places.js';
import { issueAt } from './address.js';
import { GitHub, unless } from './client.js';
import { commentsOn, issueNumbered } from './issues.js';
import { type Comment, commentSchema, statusMark, Trust } from './trust.js';

const deadlineMs = 15_000;

/** Brings the comments that are due up to date. What GitHub does not take stays due, for the next command or task. */
export async function updateComments(project: Project): Promise<void> {
  const { store, repo } = project;
  await withLock(join(stateFolder(repo), 'issue-comments'), async () => {
    for (const [field, id] of await readTable<string>(store, 'issue-comments')) {
      const due = await store.get(id);
      const latest = await store.get((await store.latestNamed(due.name)) ?? id);
      try {
        await updateComment(project, latest.file === due.file ? latest : due);
      } catch (error) {
        return project.notice(`The comment on ${due.file} is left for later: ${project.redact(messageOf(error))}`);
      }
      await writeRows(store, 'issue-comments', [[field, undefined]]);
    }
  });
}

/** What maintainers have written on the issue since the task's question appeared there. Closing it is no answer. */
export async function replyTo(github: GitHub, trust: Trust, task: Task, number: number): Promise<string | undefined> {
  if ((await issueNumbered(github, number))?.state !== 'open') return undefined;
  const comments = await commentsOn(github, number);
  const asked = (await ownAmong(trust, comments))?.body ?? '';
  if (!asked.startsWith(markOf(task))) return undefined;
  const after = Number.parseInt(asked.slice(markOf(task).length), 10);
  const replies = await trust.maintainers(comments.filter(({ id }) => id > after));
  return replies.map(({ text }) => text).join('\n\n') || undefined;
}

async function updateComment({ notice, redact }: Project, task: Task): Promise<void> {
  const issue = issueAt(task.file);
  if (!issue) return;
  const github = await GitHub.open(issue.home, { notice, hurry: AbortSignal.timeout(deadlineMs) });
  const write = async (): Promise<true> => {
    const comments = await commentsOn(github, issue.number);
    const own = await ownAmong(new Trust(github, notice), comments);
    // The mark names the last comment so far, so that later ones count as replies. An update must keep it.
    const kept = own?.body?.startsWith(markOf(task)) ? own.body.split('\n')[0] : undefined;
    const mark = kept ?? `${markOf(task)}${comments.at(-1)?.id ?? 0} -->`;
    const parts = [
      ...statusText(task, (text) => github.redact(redact(text))),
      `Task ${inlineCode(redact(task.id), 200)}`,
    ];
    const body = `${mark}\n${parts.join('\n\n')}`;
    if (own?.body === body) return true;
    const route = own
      ? 'PATCH /repos/{owner}/{repo}/issues/comments/{id}'
      : 'POST /repos/{owner}/{repo}/issues/{id}/comments';
    await github.call(route, commentSchema, { id: own?.id ?? issue.number, body });
    return true;
  };
  // A locked or deleted issue must not hold up the others for good.
  if (!(await write().catch(unless(403, 404, 410, 422))))
    notice(`GitHub takes no comment on ${task.file}. It may be locked or gone, or the token may not write there`);
}

/** Anyone can copy the mark, so the author counts too. */
async function ownAmong(trust: Trust, comments: Comment[]): Promise<Comment | undefined> {
  const self = await trust.self();
  return comments.find(
    ({ body, user }) => body?.startsWith(statusMark) && (self ? user?.login === self.login : user?.type === 'Bot'),
  );
}

function markOf({ id, round, state }: Task): string {
  return `${statusMark} ${id} ${round} ${state.kind} after `;
}

/** The issue may be public, so this has no output of a command and no path. An agent's words are set as code. */
function statusText(task: Task, redact: Redact): string[] {
  const { state } = task;
  const attempt = decidingAttempt(task);
  const questions = questionsOf(task).map((question) => fence(redact(question).slice(0, 3000)));
  if (questions.length > 0)
    return [
      '**swarm: the agent has a question.**',
      ...questions.slice(0, 10),
      'A maintainer can answer it in a comment below.',
    ];
  if (state.kind === 'failed') {
    const findings = [...new Set(attempt?.findings.map(({ code }) => inlineCode(code)))].join(', ');
    const headline = `**swarm: ${task.revises ? 'a revision failed' : 'failed'}** (${inlineCode(state.reason)}).`;
    return findings ? [headline, `Findings: ${findings}`] : [headline];
  }
  if (state.kind !== 'completed') return ['**swarm: in progress.**'];
  const doubt = whyNotReady(task);
  const standing = doubt ? `It is not ready to land, since ${doubt}.` : 'It is ready to land.';
  const review = attempt?.review ? '' : ' There was no reviewer.';
  return [`**swarm: completed, ${state.proof}:** ${proofMeaning[state.proof]}.`, standing + review];
}
