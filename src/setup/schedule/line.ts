import { realpathSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Cron } from 'croner';
import which from 'which';
import type { Variables } from '../../config/env-file.js';
import { shortHash } from '../../config/home.js';
import { entryPoint } from '../../config/package.js';
import { messageOf, SwarmError } from '../../error/swarm-error.js';
import { quoteWord } from '../../shell/script.js';
import { tagged } from './crontab.js';

/** Vixie cron cuts off or refuses a command of 1,000 bytes. */
const LONGEST_LINE = 990;

export const cliScript: string = entryPoint('swarm');

interface CronJob {
  id: string;
  expression: string;
  variables: Variables;
  /** swarm's arguments. */
  args: string[];
  log: string;
}

/** The crontab line. A command that no line can hold goes into a script beside the log. */
export async function cronLine(job: CronJob): Promise<{ line: string; script: string | null }> {
  const whole = lineOf(job, commandOf(job, cronWord));
  if (fits(whole)) return { line: whole, script: null };

  const text = `${commandOf(job, quoteWord)}\n`;
  // Named by its content, so that printing a new line never changes what an installed one runs.
  const script = join(dirname(job.log), `cron-${shortHash(text)}.sh`);
  const line = lineOf(job, `/bin/sh ${cronWord(script)}`);
  if (!fits(line)) {
    const message = "The path of swarm's state folder does not fit in a crontab line";
    throw new SwarmError('input', { message, hint: 'Set SWARM_HOME to a shorter one' });
  }
  await writeFile(script, text, { mode: 0o600 });
  return { line, script };
}

/**
 * One shell word. cron ends the command at a bare `%`, and Debian's halves `\\`. With `\%` outside the quotes and
 * no two backslashes in a row, the word means the same to every cron, and when pasted into a shell.
 */
export function cronWord(word: string): string {
  const parts = word.split(/(?<=[%\\])|(?=%)/);
  return parts.map((part) => (part === '%' ? '\\%' : quoteWord(part))).join('');
}

function commandOf({ variables, args }: CronJob, quote: (word: string) => string): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}`);
  return [...assignments, ...[stableNode(variables.PATH), cliScript, ...args].map(quote)].join(' ');
}

function lineOf({ id, expression, log }: CronJob, command: string): string {
  // Without the log's folder the shell would run nothing, and have nowhere to say so.
  const folder = `mkdir -pm 700 ${cronWord(dirname(log))}`;
  return tagged(`${expression} ${folder} && { date; ${command}; } >> ${cronWord(log)} 2>&1`, id);
}

function fits(line: string): boolean {
  return Buffer.byteLength(line) <= LONGEST_LINE && !/[\n\r]/.test(line);
}

/** This node, by its name on PATH if it has one: Homebrew's real path goes away with the next upgrade. */
function stableNode(path: string | undefined): string {
  const named = which.sync('node', { path, all: true, nothrow: true }) ?? [];
  return named.find((node) => realpathSync(node) === process.execPath) ?? process.execPath;
}

const VALUE = String.raw`(?:\d+|[a-z]{3})`;
const ITEM = String.raw`(?:(?:\*|${VALUE}-${VALUE})(?:/\d+)?|${VALUE})`;
const FIELD = `${ITEM}(?:,${ITEM})*`;
/** croner also knows seconds, `L`, `W`, `#` and `?`. The system's cron does not. */
const CLASSIC = new RegExp(`^${FIELD}(?: ${FIELD}){4}$|^@(?:hourly|daily|midjob|weekly|monthly|yearly|annually)$`);

/** The expression as a crontab holds it, and when it next fires. */
export function readExpression(text: string): { expression: string; next: Date } {
  const expression = text.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' ');
  const refuse = (why: string): never => {
    const hint = 'Give minute, hour, day, month and weekday in one pair of quotes, as in "0 2 * * *"';
    throw new SwarmError('input', { message: `"${text}" is not a cron schedule: ${why}`, hint });
  };
  if (!CLASSIC.test(expression)) refuse('it takes five fields of numbers, names, ranges and steps');
  let next: Date | null;
  try {
    next = new Cron(expression).nextRun();
  } catch (error) {
    return refuse(messageOf(error).replace(/^CronPattern: |\.$/g, ''));
  }
  return { expression, next: next ?? refuse('that day never comes') };
}
