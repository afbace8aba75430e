import { z } from 'zod';
import { type Call, type Failure, type Run, run } from '../agents/run.js';
import type { Redact } from '../redact/redact.js';
import { fence, oneLine } from '../report/markdown.js';
import type { Claim } from '../task/claim.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { withoutNone } from './read-report.js';

const mostQuestions = 10;
const longestQuestion = 2000;

const claimSchema = z.object({
  outcome: z.enum(['done', 'partial', 'blocked']),
  summary: z.string(),
  files: z.array(z.string().min(1)),
  validation: z.array(z.object({ command: z.string(), result: z.enum(['passed', 'failed', 'not_run']) })),
  risks: z.array(z.string()),
  questions: z.array(z.string()).default([]),
  commit_message: z.string().nullable().default(null),
});

/** It shows nothing of the diff or the log: an answer that was copied from them could not be checked against them. */
const question = `Give your report again, as JSON. The work is over: change no file, and run nothing again.

- outcome: "done" only if all of the task is done, otherwise "partial" or "blocked".
- summary: what you did.
- files: each file that you added, edited or deleted, by its path from the worktree's root, with both names of a renamed one. No others.
- validation: each command that you ran to check the work, exactly as you ran it, with the result of its last run.
- risks: at least one thing that could still be wrong, the worst first.
- questions: if the outcome is "blocked", what a person has to answer before the work can go on, if anything. Make each clear without the rest.
- commit_message: a message for the commit, in the style of this repository's log, or null.`;

export interface Author extends Pick<Call, 'agent' | 'model' | 'worktree'> {
  /** The task's text. */
  text: string;
  /** The call in which it did the work. */
  work: Pick<Run, 'answer' | 'session'>;
}

/** Asks an author, once, for its claim in JSON. Its work has to be saved first, since not every agent is sandboxed. */
export async function askAgain(
  context: AttemptContext,
  { text, work, ...author }: Author,
): Promise<{ claim?: Claim; why?: string; failure?: Failure }> {
  const reminder = [
    'You have worked on the task below, and ended with the answer below it. Do not do the task again.',
    `# The task\n\n${text}`,
    `# Your answer\n\n${fence(work.answer)}`,
    '# What to do now',
  ];
  const prompt = [...(work.session ? [] : reminder), question].join('\n\n');
  const call = { ...author, prompt, schema: claimSchema, resume: work.session };
  const { value, unfit, failure } = await run(context, { ...call, role: 'author', access: 'read' });
  context.signal.throwIfAborted();
  if (value === undefined) return { why: unfit ?? failure?.cause, failure };
  return { claim: { ...value, risks: withoutNone(value.risks), commit_message: value.commit_message ?? undefined } };
}

/** What a claim asks of a person, as one line each. Only a blocked author stops the task with a question. */
export function questionsIn(claim: Claim | undefined, redact: Redact): string[] {
  const asked = claim?.outcome === 'blocked' ? (claim.questions ?? []) : [];
  const lines = asked.map((text) => oneLine(redact(text), longestQuestion));
  return [...new Set(withoutNone(lines))].slice(0, mostQuestions);
}
