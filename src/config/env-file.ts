import { appendFile, chmod, mkdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { messageOf, SwarmError } from '../error/swarm-error.js';
import { quoteWord } from '../shell/script.js';
import { refuse } from './bad-input.js';
import { expandHome } from './repository-path.js';
import { readTextFile } from './text-file.js';

export type Variables = Record<string, string>;

const BLANKS = String.raw`[^\S\n]*`;
const NAME = String.raw`(?:export[ \t]+)?(?<name>[A-Za-z_]\w*)${BLANKS}=`;
const SINGLE = String.raw`${BLANKS}'(?<single>(?:'\\''|[^'])*)'`;
const DOUBLE = String.raw`${BLANKS}"(?<double>(?:\\[^]|[^"\\])*)"`;
const BARE = `(?!${BLANKS}["'])(?<bare>.*)`;
const ENTRY = new RegExp(`^${BLANKS}(?:${NAME}(?:${SINGLE}|${DOUBLE}|${BARE}))?${BLANKS}(?:#.*)?$|^(?<bad>.+)`, 'gm');

export function envFilePath(): string {
  const { SWARM_ENV_FILE, XDG_CONFIG_HOME } = process.env;
  return resolve(expandHome(SWARM_ENV_FILE || join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'swarm/env')));
}

/** Adds the private env file's variables to `process.env`. One that is already set keeps its value. */
export async function loadEnvFile({ onNotice }: { onNotice?: (message: string) => void } = {}): Promise<void> {
  const variables: Variables = {};
  // The good lines count even beside a bad one, so that the failure can still be sent to Slack.
  await readEnvFile(onNotice, variables).finally(() => {
    for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
  });
  // swarm's other processes start in other folders.
  if (process.env.SWARM_ENV_FILE) process.env.SWARM_ENV_FILE = envFilePath();
}

export async function readEnvFile(onNotice?: (message: string) => void, into?: Variables): Promise<Variables> {
  const file = envFilePath();
  if (await stat(file).catch(() => false)) {
    const text = await readTextFile(file, file);
    await keepPrivate(file, onNotice);
    return parseEnvFile(text, file, into);
  }
  if (!process.env.SWARM_ENV_FILE) return {};
  refuse(file, 'no such file', 'Create it, or correct SWARM_ENV_FILE');
}

export async function addToEnvFile(variables: Variables): Promise<void> {
  const file = envFilePath();
  const lines = Object.entries(variables).map(([name, value]) => `${name}=${quoteWord(value)}\n`);
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await appendFile(file, `\n${lines.join('')}`, { mode: 0o600 });
  } catch (error) {
    const message = `the file cannot be written (${messageOf(error)})`;
    throw new SwarmError('missing', { file, message, hint: `Add ${Object.keys(variables).join(', ')} to it yourself` });
  }
}

/** Not `util.parseEnv`: it cuts a password at `#`, and a line of blanks or a typo silently hides the next variable. */
export function parseEnvFile(text: string, file: string, variables: Variables = {}): Variables {
  let badLine: number | undefined;
  for (const { groups: { name, single, double, bare = '', bad } = {}, index } of text.matchAll(ENTRY)) {
    if (bad !== undefined) badLine ??= text.slice(0, index).split('\n').length;
    if (name === undefined) continue;
    variables[name] =
      single?.replaceAll("'\\''", "'") ??
      expandHome(double?.replace(/\\(["\\$`])/g, '$1') ?? bare.replace(/\s#.*/, '').trim());
  }
  // The line itself stays out of the message: it may hold a secret.
  if (badLine) refuse(file, 'this line sets no variable', 'Write NAME=value, and close every quote', badLine);
  return variables;
}

/** Refuses a file that others can write, since they could choose what swarm runs. One that they can read is made private. */
async function keepPrivate(file: string, onNotice?: (message: string) => void): Promise<void> {
  const { mode, uid, gid } = await stat(file);
  const foreignOwner = uid !== 0 && uid !== process.getuid?.();
  const foreignGroup = (mode & 0o020) !== 0 && gid !== process.getgid?.();
  if (foreignOwner || foreignGroup || (mode & 0o002) !== 0) {
    const hint = `Check what it holds, make yourself its owner, then run: chmod 600 ${quoteWord(file)}`;
    refuse(file, 'other users can change this file', hint);
  }
  if ((mode & 0o077) === 0) return;
  const notice = await chmod(file, mode & 0o700).then(
    () => `${file} was open to other users, and is now private`,
    () => `${file} is open to other users, and swarm cannot change that. Have its owner make it private`,
  );
  onNotice?.(notice);
}
