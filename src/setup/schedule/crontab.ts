import { join } from 'node:path';
import { execa } from 'execa';
import { shortHash, swarmHome } from '../../config/home.js';
import { SwarmError } from '../../error/swarm-error.js';
import { openRepository } from '../../git/repository.js';
import { withLock } from '../../process/lock.js';
import { oneLine } from '../../report/markdown.js';

/** What Vixie cron, its forks and BusyBox say to a user who has no crontab yet. */
const NONE_YET = /^(?:crontab: )?(?:no crontab for \S+|can't open '[^'/]+': No such file or directory)/;
/** A line that the user has commented out is no longer swarm's. */
const OWN_LINE = /^\s*[^#\s].* # swarm:([\da-f]{6}-[\da-f]{6})\s*$/;

export interface Entry {
  id: string;
  line: string;
}

export function tagged(command: string, id: string): string {
  return `${command} # swarm:${id}`;
}

/** Replaces the chosen ones among swarm's own lines with `line`, or with nothing, and gives the old ones. */
export function replaceEntries(chosen: (id: string) => boolean, line?: string): Promise<Entry[]> {
  return withLock(join(swarmHome(), 'crontab'), async () => {
    const before = await readLines();
    const isChosen = (text: string): boolean => entryOf(text).some(({ id }) => chosen(id));
    const after = before.filter((text) => !isChosen(text));
    // In its old place, where the same MAILTO and CRON_TZ apply.
    const place = before.some(isChosen) ? before.findIndex(isChosen) : after.length;
    if (line !== undefined) after.splice(place, 0, Buffer.from(line).toString('latin1'));
    if (after.join('\n') !== before.join('\n')) await crontab('-', after.map((text) => `${text}\n`).join(''));
    return before.filter(isChosen).flatMap(entryOf);
  });
}

function entryOf(bytes: string): Entry[] {
  const line = Buffer.from(bytes, 'latin1').toString();
  const id = OWN_LINE.exec(line)?.[1];
  return id === undefined ? [] : [{ id, line }];
}

async function readLines(): Promise<string[]> {
  const text = await crontab('-l');
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** In and out as latin1, so that the user's lines keep every byte, whatever their encoding. */
async function crontab(argument: '-l' | '-', input = ''): Promise<string> {
  const { failed, code, stdout, stderr, shortMessage } = await execa('crontab', [argument], {
    input: Buffer.from(input, 'latin1'),
    encoding: 'latin1',
    env: { LC_ALL: 'C' },
    stripFinalNewline: false,
    timeout: 60_000,
    reject: false,
  });
  // Any other failure is not an empty crontab: writing after it would drop the user's lines.
  if (!failed || (argument === '-l' && stdout === '' && NONE_YET.test(stderr))) return stdout;
  if (code === 'ENOENT')
    throw new SwarmError('missing', {
      message: 'crontab is not on PATH',
      hint: 'Install cron (sudo apt install cron)',
    });
  throw new SwarmError('missing', {
    message: `Cannot ${argument === '-l' ? 'read' : 'write'} your crontab (${oneLine(stderr || shortMessage || '')})`,
    hint: 'It is unchanged. Mend that, or edit it yourself: crontab -e',
  });
}

export interface Installed {
  schema: 1;
  schedules: Entry[];
}

export interface RemoveOptions {
  cwd?: string;
  /** One schedule, of any repository. Default: all of this repository's. */
  id?: string;
}

export interface Removed {
  schema: 1;
  removed: Entry[];
}

/** swarm's lines in the user's crontab, of every repository. */
export async function listSchedules(): Promise<Installed> {
  return { schema: 1, schedules: (await readLines()).flatMap(entryOf) };
}

export async function removeSchedules({ cwd = '.', id }: RemoveOptions = {}): Promise<Removed> {
  if (id !== undefined) return { schema: 1, removed: await replaceEntries((other) => other === id) };
  const prefix = idPrefix((await openRepository(cwd)).cwd);
  return { schema: 1, removed: await replaceEntries((other) => other.startsWith(prefix)) };
}

/** The same checkout and task files make the same schedule, whatever its time. */
export function scheduleId(root: string, paths: string[]): string {
  return idPrefix(root) + shortHash(JSON.stringify(paths.toSorted())).slice(0, 6);
}

function idPrefix(root: string): string {
  return `${shortHash(root).slice(0, 6)}-`;
}
