import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { isatty } from 'node:tty';
import { CommanderError } from 'commander';
import { describeProblem, messageOf, SwarmError } from '../error/swarm-error.js';
import { RelayError } from '../relay/sessions/relay-error.js';
import { plain } from '../report/markdown.js';
import { program, projectOptions } from './program.js';
import { printJson, say, stderrColors } from './terminal.js';

const exitCodes = { input: 2, missing: 3 } as const;

const diskFull = new SwarmError('missing', {
  message: 'The disk is full',
  hint: 'Free some space, and run this again',
});

/** Prints an error, and gives its exit code. */
export function reportError(thrown: unknown, { json, verbose }: { json?: boolean; verbose?: boolean }): number {
  const error = /\bENOSPC\b|No space left on device/.test(messageOf(thrown)) ? diskFull : thrown;
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : exitCodes.input;
  const known = error instanceof SwarmError;
  const problems = known ? error.problems : [{ message: messageOf(error), hint: 'Add --verbose to see where' }];
  for (const problem of problems) say(`${stderrColors.red('✗')} ${plain(describeProblem(problem))}`);
  if (verbose && error instanceof Error) say(error.stack ?? '');
  if (json) printJson({ schema: 1, error: { kind: known ? error.kind : 'internal', problems } });
  if (error instanceof RelayError) return error.exitCode;
  return known ? exitCodes[error.kind] : 1;
}

/** With Redis down, a command has ended 3 s after it began. This leaves it time to exit. */
const promisedByMs = 2600;
const [leastMs, mostMs] = [400, 1500];

/** Passes an error on. If nobody is at a terminal to read it, it goes to Slack and the webhook first. */
export async function tellIfUnattended(error: unknown): Promise<never> {
  if ([0, 1, 2].some((stream) => isatty(stream))) throw error;
  const { sendNow } = await import('../publish/notices/post.js');
  const { noticeOf } = await import('../publish/notices/notice.js');
  const { cwd = '.', onNotice } = projectOptions();
  const message = `✗ swarm ${program.args[0]} failed in ${resolve(cwd)} on ${hostname()}\n${messageOf(error)}`;
  await sendNow(noticeOf(`error-${randomUUID()}`, null, { event: 'error', message }), timeLeft(), onNotice);
  throw error;
}

function timeLeft(): number {
  const left = Math.round(promisedByMs - performance.now());
  const isLateAnyway = left < -leastMs;
  return isLateAnyway ? mostMs : Math.min(Math.max(left, leastMs), mostMs);
}
