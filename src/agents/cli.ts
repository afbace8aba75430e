import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import which from 'which';
import { z } from 'zod';
import { shortHash, swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { allowedEnvironment } from '../process/environment.js';
import { newMark } from '../process/mark.js';
import { readTail } from '../process/read-tail.js';
import { succeeded, supervise } from '../process/supervise.js';
import { createRedactor } from '../redact/redact.js';
import { requireSandbox, sandboxed } from '../sandbox/sandbox.js';
import type { AgentUse, BuiltInAgent, Health } from './agent.js';
import { field } from './transcript/rules.js';

const helpTimeoutMs = 5000;
const questionTimeoutMs = 20_000;
const longestOutput = 256 * 1024;
/** A help text with fewer is a wrapper's own, and says nothing of the program behind it. */
const fewestListedFlags = 10;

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

export interface Reply {
  ok: boolean;
  /** Redacted. */
  output: string;
  errors: string;
}

export async function findProgram({ name, install }: Pick<Cli, 'name' | 'install'>): Promise<string> {
  const found = await which(name, { nothrow: true });
  if (found) return resolve(found);
  throw new SwarmError('missing', { message: `${name} is not on PATH`, hint: `Install it: ${install}` });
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

export async function readHelp(program: string, args: string[]): Promise<Reply> {
  return askProgram(await withoutTrace([program, ...args]), {}, helpTimeoutMs);
}

/** A wrapper script may take any call for a run. Where it can be had, a sandbox keeps that from files and the network. */
function withoutTrace(command: string[]): Promise<string[]> {
  return requireSandbox().then(
    () => sandboxed({ paths: [], network: false }, command),
    () => command,
  );
}

/** Starts the agent as an author and as a reviewer, but with an empty prompt, which no model is asked about. */
async function tryArguments(
  agent: BuiltInAgent,
  { confined, isWrapper }: { confined: boolean; isWrapper: boolean },
  use: AgentUse,
): Promise<string> {
  const { cli } = agent;
  const roles = [
    { role: 'author', access: 'write' },
    { role: 'reviewer', access: 'read', schema: z.object({ ok: z.boolean() }) },
  ] as const;
  for (const role of roles) {
    const folder = await mkdtemp(join(swarmHome(), 'probe-'));
    try {
      const sandbox = {
        paths: [],
        network: false,
        env: {},
        shared: folder,
        wrap: (words: string[]): string[] => words,
        close: async () => {},
      };
      const { command, env } = await agent.invocation({
        ...{ checkout: folder, ...use, ...role, worktree: folder, promptFile: join(folder, 'prompt') },
        env: allowedEnvironment([]),
        sandbox: confined ? sandbox : undefined,
      });
      const reply = await askProgram(isWrapper ? await withoutTrace(command) : command, env, questionTimeoutMs);
      if (reply.ok || cli.noPrompt.test(reply.errors)) continue;
      const hint = agent.diagnose?.({ exitCode: null, started: false, stderr: reply.errors });
      // It may have failed only because it could write nothing.
      if (isWrapper && hint === undefined) return `not tried, since ${cli.name} is a wrapper`;
      const why = /^error\b.*/im.exec(reply.errors)?.[0] ?? lastLine(reply);
      throw new SwarmError('missing', {
        message: `${cli.name} does not start as ${role.role} (${why})`,
        hint: hint ?? `Update it: ${cli.install}`,
      });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
  return 'starts with the arguments of an author and of a reviewer';
}

/** Says whether the help was the program's own, and not a wrapper's. */
async function requireFlags(cli: Cli): Promise<boolean> {
  const { ok, output } = await readHelp(await findProgram(cli), cli.help);
  const listed = new Set(output.match(/(?<=^ {1,8}(?:-[\w-]+, )*)--?[A-Za-z][\w-]*/gm));
  const missing = cli.flags.filter((flag) => !listed.has(flag));
  if (!ok || listed.size < fewestListedFlags) return false;
  if (missing.length === 0) return true;
  throw new SwarmError('missing', {
    message: `The installed ${cli.name} does not know ${missing.join(', ')}`,
    hint: `Update it: ${cli.install}`,
  });
}

/** Runs a subcommand that calls no model. */
export async function askCli(cli: Cli, args: string[], env: Record<string, string> = {}): Promise<Reply> {
  return askProgram([await findProgram(cli), ...args], env, questionTimeoutMs);
}

export async function askProgram(
  command: string[],
  variables: Record<string, string>,
  timeoutMs: number,
): Promise<Reply> {
  const scratch = await mkdtemp(join(swarmHome(), 'probe-'));
  const [cwd, log, errorLog] = [join(scratch, 'empty'), join(scratch, 'out'), join(scratch, 'err')];
  try {
    await mkdir(cwd);
    // SWARM_HOME may lie in a repository, which a script that calls git must not find.
    const env = { ...allowedEnvironment([]), ...variables, GIT_CEILING_DIRECTORIES: scratch };
    const supervision = { mark: newMark(), signal: new AbortController().signal, redact: createRedactor() };
    const exit = await supervise({ command, cwd, env, timeoutMs, log, errorLog }, supervision);
    const [output, errors] = await Promise.all([readTail(log, longestOutput), readTail(errorLog, longestOutput)]);
    return { ok: succeeded(exit), output, errors };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The line of a reply that is worth showing. Warnings come before it. */
export function lastLine({ output, errors }: Reply): string {
  return (output.trim() || errors.trim()).split('\n').at(-1) || 'it gave no answer';
}

/** Each throws a `SwarmError` if it finds a fault. */
export interface Probes {
  /** Says how the agent is logged in. */
  login(): Promise<string>;
  /** Absent with `sandbox: false`. */
  sandbox?: () => Promise<void>;
}

export async function cliHealth(
  agent: BuiltInAgent,
  { login, sandbox }: Probes,
  use: AgentUse = {},
): Promise<Health[]> {
  const { cli } = agent;
  const installed = await examine(cli.name, () => version(cli));
  if (!installed.ok) return [installed];
  const rest = await Promise.all([
    examine(`${cli.name} flags`, async () => {
      const isWrapper = !(await requireFlags(cli));
      return tryArguments(agent, { confined: sandbox !== undefined, isWrapper }, use);
    }),
    examine(`${cli.name} login`, login),
    examine(`${cli.name} sandbox`, async () => (sandbox ? sandbox().then(() => 'starts') : 'off (sandbox: false)')),
  ]);
  return [installed, ...rest];
}

async function version(cli: Cli): Promise<string> {
  const reply = await askCli(cli, ['--version']);
  if (reply.ok) return lastLine(reply);
  throw new SwarmError('missing', {
    message: `${cli.name} does not start (${lastLine(reply)})`,
    hint: `Install it again: ${cli.install}`,
  });
}

export async function examine(name: string, probe: () => Promise<string>): Promise<Health> {
  try {
    return { name, ok: true, detail: await probe() };
  } catch (error) {
    if (!(error instanceof SwarmError)) throw error;
    const [problem] = error.problems;
    return { name, ok: false, detail: problem?.message ?? error.message, fix: problem?.hint };
  }
}

/** The definitions of the named servers, from those in one of the user's own files. */
export function chooseServers(servers: unknown, names: string[], file: string): [name: string, server: object][] {
  return names.map((name) => {
    const server = field(servers, name);
    if (typeof server === 'object' && server !== null) return [name, server];
    throw new SwarmError('missing', {
      message: `${file} has no MCP server named ${name}`,
      hint: 'Add it there, or correct `mcp` in swarm.yaml',
    });
  });
}
