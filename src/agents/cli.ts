import { existsSync } from 'node:fs';
import { mkdir, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import { shortHash, swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { allowedEnvironment } from '../process/environment.js';
import { newMark } from '../process/mark.js';
import { readTail } from '../process/read-part.js';
import { succeeded, supervise } from '../process/supervise.js';
import { createRedactor } from '../redact/redact.js';
import { requireSandbox, sandboxed } from '../sandbox/sandboxed.js';
import { withFolder } from './files.js';
import { isObject } from './json.js';

const helpTimeoutMs = 5000;
const longestOutput = 256 * 1024;
/** A help text with fewer is a wrapper's own, and says nothing of the program behind it. */
const fewestListedFlags = 10;

/** How providers say that they have no such model. */
export const unknownModel = /model_not_found|model\b.{0,100}(does not exist|not found|not supported)/i;

/** The program of a built-in agent. */
export interface Cli {
  name: string;
  /** The command that installs or updates it. */
  install: string;
  /** The arguments that make it list its flags. */
  help: string[];
  /** Those that swarm passes. */
  flags: string[];
  /** What it says to an empty prompt, once it has accepted its arguments and settings. */
  noPrompt: RegExp;
}

/** Its text is redacted. */
export interface Reply {
  ok: boolean;
  output: string;
  errors: string;
  /** The line that is worth showing. Warnings come before it. */
  lastLine: string;
}

/** Why this machine cannot run an agent, and what to do about it. */
export function unavailable(message: string, hint: string): SwarmError {
  return new SwarmError('missing', { message, hint });
}

export async function findProgram({ name, install }: Pick<Cli, 'name' | 'install'>): Promise<string> {
  const found = await which(name, { nothrow: true });
  if (found) return resolve(found);
  throw unavailable(`${name} is not on PATH`, `Install it: ${install}`);
}

/** Throws if the program is missing, or its help shows that it lacks a flag. */
export async function requireCli(cli: Cli): Promise<void> {
  const program = await realpath(await findProgram(cli));
  const { size, mtimeMs } = await stat(program);
  // Only a pass is kept: a version manager's shim stays the same when the program behind it is updated.
  const passed = join(swarmHome(), 'agents', shortHash(JSON.stringify([program, size, mtimeMs, cli.flags])));
  if (existsSync(passed)) return;
  await requireFlags(cli);
  await mkdir(dirname(passed), { recursive: true });
  await writeFile(passed, '');
}

/** Says whether the help was the program's own, and not a wrapper's. */
export async function requireFlags(cli: Cli): Promise<boolean> {
  const { ok, output } = await readHelp(await findProgram(cli), cli.help);
  const listed = new Set(output.match(/(?<=^ {1,8}(?:-[\w-]+, )*)--?[A-Za-z][\w-]*/gm));
  const missing = cli.flags.filter((flag) => !listed.has(flag));
  if (!ok || listed.size < fewestListedFlags) return false;
  if (missing.length === 0) return true;
  throw unavailable(`The installed ${cli.name} does not know ${missing.join(', ')}`, `Update it: ${cli.install}`);
}

export async function readHelp(program: string, args: string[]): Promise<Reply> {
  return askProgram(await withoutTrace([program, ...args]), {}, helpTimeoutMs);
}

/** A wrapper script may take any call for a run. Where it can be had, a sandbox keeps that from files and the network. */
export function withoutTrace(command: string[]): Promise<string[]> {
  return requireSandbox().then(
    () => sandboxed({ paths: [], network: false }, command),
    () => command,
  );
}

/** Runs a subcommand that calls no model. */
export async function askCli(cli: Cli, args: string[], env: Record<string, string> = {}): Promise<Reply> {
  return askProgram([await findProgram(cli), ...args], env);
}

export function askProgram(command: string[], variables: Record<string, string>, timeoutMs = 20_000): Promise<Reply> {
  return withFolder(join(swarmHome(), 'probe-'), async (scratch) => {
    const [cwd, log, errorLog] = [join(scratch, 'empty'), join(scratch, 'out'), join(scratch, 'err')];
    await mkdir(cwd);
    // SWARM_HOME may lie in a repository, which a script that calls git must not find.
    const env = { ...allowedEnvironment([]), ...variables, GIT_CEILING_DIRECTORIES: scratch };
    const supervision = { mark: newMark(), signal: new AbortController().signal, redact: createRedactor() };
    const exit = await supervise({ command, cwd, env, timeoutMs, log, errorLog }, supervision);
    const [output, errors] = await Promise.all([readTail(log, longestOutput), readTail(errorLog, longestOutput)]);
    const lastLine = (output.trim() || errors.trim()).split('\n').at(-1) || 'it gave no answer';
    return { ok: succeeded(exit), output, errors, lastLine };
  });
}

/** The definition of an MCP server, from those in one of the user's own files. */
export function serverNamed(name: string, servers: Record<string, unknown>, file: string): Record<string, unknown> {
  if (isObject(servers[name])) return servers[name];
  throw unavailable(`${file} has no MCP server named ${name}`, 'Add it there, or correct `mcp` in swarm.yaml');
}
