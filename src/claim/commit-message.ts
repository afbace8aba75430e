import { tryGit } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import type { Redact } from '../redact/redact.js';
import { plain } from '../report/markdown.js';
import { commitMessage, type Task } from '../task/task.js';

const longestMessage = 4000;
const mostSubjects = 8;
/** A block ends at the start of the next, or an answer of many unclosed blocks would take a minute to read. */
const block = /^[ \t]*(`{3,})commit[ \t]*\r?\n((?:(?!^[ \t]*`{3,}commit)[\s\S])*?)^[ \t]*\1[ \t]*$/gim;

/** The message in an answer's last `commit` code block, and the answer without such blocks. */
export function takeCommitMessage(answer: string): { message?: string; rest: string } {
  return { message: [...answer.matchAll(block)].at(-1)?.[2], rest: answer.replace(block, '') };
}

/** swarm's own trailers, and what would turn off the project's CI. */
const reservedLine = /^\s*(?:swarm-[\w-]*|skip-checks)\s*:/i;
const skipsCi = /\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]/gi;
/** git takes these for the end of the message, or for the start of a patch. */
const cutLine = /^(?:---|diff -|Index: )|-- >8 --/;
const trailerBlock = /\n\n(?:(?:[\w-]+|BREAKING CHANGE): .*(?:\n|$))+$/;

/** An author's message, or else the task's title, with swarm's trailer as the only one of its kind. */
export function messageFor(task: Pick<Task, 'title' | 'id'>, proposed: string | undefined, redact: Redact): string {
  const clean = (text: string): string =>
    redact(plain(text).replace(skipsCi, '($1)'))
      .slice(0, longestMessage)
      .replace(/[\uD800-\uDBFF]$/, '')
      .split('\n')
      .map((line) => line.trimEnd())
      .filter((line) => !reservedLine.test(line) && !cutLine.test(line))
      .join('\n')
      .trim()
      // git reads all that comes before the first blank line as the subject.
      .replace(/\n/, '\n\n')
      .replace(/\n{3,}/g, '\n\n');
  const title = clean(proposed ?? '') || redact(task.title);
  const message = commitMessage({ title, id: task.id });
  // git finds trailers such as Signed-off-by only in the last paragraph.
  return trailerBlock.test(title) ? `${title}\n${message.slice(title.length).trimStart()}` : message;
}

let last: { commit: string; subjects: string[] } | undefined;

/** The latest subjects that people wrote, as examples of the project's style. */
export async function recentSubjects(repo: Repository, commit: string): Promise<string[]> {
  if (last?.commit === commit) return last.subjects;
  const which = [`-${mostSubjects}`, '--no-merges', '--invert-grep', '--grep=^Swarm-Task:'];
  const { stdout } = await tryGit(repo, ['rev-list', ...which, '--no-commit-header', '--format=%s', commit, '--']);
  const subjects = stdout.split('\n').flatMap((subject) => subject.slice(0, 120) || []);
  last = { commit, subjects };
  return subjects;
}
