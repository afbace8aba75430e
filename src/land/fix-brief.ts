import { openContext } from '../attempt/context.js';
import { diffText } from '../git/diff.js';
import { git } from '../git/git.js';
import { newMark } from '../process/mark.js';
import { fence, quote } from '../report/markdown.js';
import type { Project } from '../store/project.js';
import { decidingAttempt, decidingNumber } from '../task/task.js';
import type { Completed, Held } from './landing.js';

const longestDiff = 16_000;

/** What a fix's author is told of the old result, and of why it was held. The reviewer gets none of it. */
export async function fixBrief(
  { repo, store }: Project,
  task: Completed,
  held: Held,
  signal: AbortSignal,
): Promise<string> {
  const { commit } = task.state;
  const { redact } = await openContext(repo, task, { mark: newMark(), logs: '', signal });
  const diff = redact(await diffText(repo, task.base, commit, 'patch'));
  const message = await git(repo, ['rev-list', '-1', '--no-commit-header', '--format=%B', commit]);
  const relay = (await store.detail(task.id, decidingNumber(task)))?.relay;
  const ref = decidingAttempt(task)?.snapshot?.ref ?? commit;
  return [
    `This task was done once, but its result could not be merged: ${held.message}.`,
    ...(held.checks ?? [])
      .slice(0, 5)
      .flatMap(({ check, runs }) => [`The output of \`${check.run}\` ended:`, fence(runs.at(-1)?.output ?? '')]),
    `The old result is at ${ref} (\`git show ${ref}\`):`,
    fence(diff.length > longestDiff ? `${diff.slice(0, longestDiff)}\n…` : diff),
    'Your result takes its place, so your report and commit message are for the whole task. Its message was:',
    quote(message.replace(/^Swarm-Task:.*$/m, '').trim()),
    ...(relay ? [relay] : []),
  ].join('\n\n');
}
