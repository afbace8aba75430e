import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { isAbsolute, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { quoteWord } from '../shell/script.js';

const idleMs = 2000;
const scriptDeadlineMs = 5 * 60_000;

export interface ShortCommand {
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
export async function launch(call: ShortCommand): Promise<Output> {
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

function scriptOf({ command, cwd, env = {}, input = '' }: ShortCommand): string {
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

const mostBytes = 400_000_000;
const codeDigits = 3;

export interface Output {
  /** Absent if the command was cut short, and `stderr` then says why. */
  code: number | undefined;
  stdout: Buffer;
  stderr: Buffer;
}

/** A shell that runs one script after another. It ends with its stdin, and so with this process. */
class Launcher {
  private readonly shell: ChildProcessWithoutNullStreams;
  private readonly environment = JSON.stringify(process.env);
  private alive = true;
  private onLost?: (error: Error) => void;

  constructor() {
    // Ctrl-C reaches the whole foreground group, and must not end the snapshot that it asks for.
    this.shell = spawn('/bin/sh', [], { cwd: '/', detached: true, env: { ...process.env, PATH: absolutePath() } });
    const lose = (error: Error): void => {
      this.alive = false;
      this.onLost?.(error);
    };
    this.shell.on('error', lose).on('exit', () => lose(new Error('it was killed')));
    // While a script runs, its deadline keeps this process alive.
    this.shell.unref();
    for (const pipe of this.shell.stdio) (pipe as Socket).on('error', lose).unref();
  }

  /** Whether it is alive, and was started with this environment, given as JSON. */
  serves(environment: string): boolean {
    return this.alive && environment === this.environment;
  }

  async run(script: string, timeoutMs: number): Promise<Output> {
    const { stdin, stdout, stderr } = this.shell;
    // Marks the end of the output. It is random, so that no file that a command prints can hold it.
    const end = randomUUID();
    const sign = `printf '%0${codeDigits}d${end}' $code`;
    const lost = new Promise<never>((_, reject) => {
      this.onLost = reject;
    });
    const deadline = setTimeout(() => this.onLost?.(new Error(`it timed out after ${timeoutMs} ms`)), timeoutMs);
    try {
      stdin.write(`${script}; code=$?; ${sign} >&2; ${sign}\n`);
      const [out, err] = await Promise.race([lost, Promise.all([readUntil(stdout, end), readUntil(stderr, end)])]);
      const code = Number(out.subarray(-codeDigits).toString());
      return { code, stdout: out.subarray(0, -codeDigits), stderr: err.subarray(0, -codeDigits) };
    } catch (error) {
      this.kill();
      return { code: undefined, stdout: Buffer.alloc(0), stderr: Buffer.from((error as Error).message) };
    } finally {
      clearTimeout(deadline);
      this.onLost = undefined;
    }
  }

  end(): void {
    this.alive = false;
    this.shell.stdin.end();
  }

  private kill(): void {
    this.alive = false;
    try {
      if (this.shell.pid) process.kill(-this.shell.pid, 'SIGTERM');
    } catch {
      // Already gone.
    }
  }
}

/** Commands run in worktrees and outside the sandbox, where `.` or `node_modules/.bin` would find an agent's `git`. */
function absolutePath(): string | undefined {
  return process.env.PATH?.split(':').filter(isAbsolute).join(':') || undefined;
}

function readUntil(stream: Readable, end: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let [length, recent] = [0, Buffer.alloc(0)];
  return new Promise((resolve, reject) => {
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      length += chunk.length;
      recent = Buffer.concat([recent.subarray(-end.length), chunk]);
      const at = recent.indexOf(end);
      if (at < 0 && length <= mostBytes) return;
      stream.off('data', take);
      if (at < 0) reject(new Error(`it printed more than ${mostBytes} bytes`));
      else resolve(Buffer.concat(chunks, length - recent.length + at));
    };
    stream.on('data', take);
  });
}
