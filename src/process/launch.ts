import { resolve } from 'node:path';
import { quoteWord } from '../shell/script.js';
import { Launcher, type Output } from './launcher.js';

const idleMs = 2000;
const scriptDeadlineMs = 5 * 60_000;

export interface Call {
  command: string[];
  cwd: string;
  /** Changes to this process's environment. `undefined` takes a variable away. */
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
  timeoutMs: number;
}

/** The shell's exit code for a program that is not on PATH. */
export const notFound = 127;
/** For a `cwd` that cannot be entered: the shell's own 1 would pass for a command's answer. */
const noFolder = 125;

const idle = new Map<Launcher, NodeJS.Timeout>();

/**
 * Runs one of swarm's own short commands. Starting a process copies its parent's page tables, which for a worker
 * costs several times what a git command does, so a small shell that stays alive starts it instead.
 */
export async function launch(call: Call): Promise<Output> {
  const script = scriptOf(call);
  const environment = JSON.stringify(process.env);
  const launcher = [...idle.keys()].findLast((each) => each.serves(environment)) ?? new Launcher();
  clearTimeout(idle.get(launcher));
  idle.delete(launcher);
  const output = await launcher.run(script, call.timeoutMs);
  idle.set(launcher, setTimeout(retire, idleMs, launcher).unref());
  return output;
}

/** Runs a script of the system's own tools, which finds `args` as `$1` and on. Throws if it fails. */
export async function runScript(script: string, ...args: string[]): Promise<string> {
  const command = ['/bin/sh', '-c', script, 'sh', ...args];
  const { code, stdout, stderr } = await launch({ command, cwd: '/', timeoutMs: scriptDeadlineMs });
  if (code !== 0) throw new Error(stderr.toString().trim() || `${script} exited with ${code}`);
  return stdout.toString();
}

function retire(launcher: Launcher): void {
  idle.delete(launcher);
  launcher.end();
}

function scriptOf({ command, cwd, env = {}, input = '' }: Call): string {
  const changes = Object.entries(env).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${quoteWord(value)}`,
  );
  const steps = [`cd -P ${quoteWord(resolve(cwd))} || exit ${noFolder}`, ...changes];
  const run = `(${steps.join('; ')}; exec ${command.map(quoteWord).join(' ')})`;
  // The shell's own stdin is its script, which no command may read.
  const script = input.length === 0 ? `${run} < /dev/null` : `printf '${formatOf(input)}' 2> /dev/null | ${run}`;
  if (script.includes('\0')) throw new Error(`An argument of ${command[0]} holds a zero byte`);
  return script;
}

/** A `printf` format that prints exactly these bytes. */
function formatOf(input: string | Uint8Array): string {
  const inOctal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return Buffer.from(input)
    .toString('latin1')
    .replace(/[^\w ./:]/g, inOctal);
}
