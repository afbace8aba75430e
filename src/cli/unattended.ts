import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { messageOf } from '../error/swarm-error.js';
import { projectOptions } from './command.js';

/** With Redis down, a command has ended 3 s after it began. This leaves it time to exit. */
const promisedByMs = 2600;
const [leastMs, mostMs] = [400, 1500];

/** Passes an error on. If nobody is at a terminal to read it, it goes to Slack and the webhook first. */
export function tellIfUnattended(command: Command): (error: unknown) => Promise<never> {
  return async (error) => {
    if ([0, 1, 2].some((stream) => isatty(stream))) throw error;
    const [{ sendNow }, { noticeOf }] = await Promise.all([
      import('../publish/notices/direct.js'),
      import('../publish/notices/notice.js'),
    ]);
    const { cwd = '.', onNotice } = projectOptions(command);
    const message = `✗ swarm ${command.name()} failed in ${resolve(cwd)} on ${hostname()}\n${messageOf(error)}`;
    await sendNow(noticeOf(`error-${randomUUID()}`, null, { event: 'error', message }), timeLeft(), onNotice);
    throw error;
  };
}

function timeLeft(): number {
  const left = Math.round(promisedByMs - performance.now());
  const isLateAnyway = left < -leastMs;
  return isLateAnyway ? mostMs : Math.min(Math.max(left, leastMs), mostMs);
}
