import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Redact } from '../redact/redact.js';
import { type AwakeTimer, awakeTimer } from './awake-timer.js';
import { openLog } from './log-file.js';
import { type Mark, markCommand, stopProcesses } from './mark.js';
import { guard } from './watchdog.js';

const drainMs = 3000;
const lingerMs = 10_000;

/** What all the processes of one attempt share. They run one at a time. */
export interface Supervision {
  mark: Mark;
  signal: AbortSignal;
  redact: Redact;
}

export interface Program {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  /** Ends it after that long with no output, unless `isWorking` says that it has a reason. */
  idle?: { ms: number; isWorking(): boolean };
  /** Whether it has given its result. If it stays alive after that, it is ended as `done`. */
  isDone?: () => boolean;
  /** Written to stdin, which is then closed. */
  input?: string;
  log: string;
  /** Without it, stderr goes to `log` too. */
  errorLog?: string;
  /** Sees stdout as it is, before redaction. */
  readOutput?: (stdout: Readable) => void;
}

export interface Exit {
  /** Null if a signal ended it. */
  code: number | null;
  signal: string | null;
  /** Set if swarm ended it. */
  stopped?: 'timeout' | 'idle' | 'abort' | 'done';
  durationMs: number;
}

/** Runs a command to its end. When this returns, nothing that the command started is alive. */
export async function supervise(program: Program, { mark, signal, redact }: Supervision): Promise<Exit> {
  signal.throwIfAborted();
  const started = performance.now();
  const log = openLog(program.log, redact);
  const errorLog = program.errorLog === undefined ? undefined : openLog(program.errorLog, redact);
  const command = errorLog ? program.command : ['/bin/sh', '-c', 'exec "$@" 2>&1', 'sh', ...program.command];
  const [file = '', ...args] = markCommand(mark, command);
  const callOff = guard(mark);
  const child = execa(file, args, {
    cwd: program.cwd,
    env: program.env,
    extendEnv: false,
    input: program.input ?? '',
    detached: true,
    buffer: false,
    reject: false,
  });
  child.stdout.pipe(log.input, { end: false });
  child.stderr.pipe((errorLog ?? log).input, { end: false });
  program.readOutput?.(child.stdout);

  let stopped: Exit['stopped'];
  let stopping: Promise<void> | undefined;
  const stop = (why: Exit['stopped']): void => {
    stopped ??= why !== 'abort' && program.isDone?.() ? 'done' : why;
    stopping ??= stopProcesses(mark, child.pid);
  };
  const abort = (): void => stop('abort');
  const timer = awakeTimer(program.timeoutMs, () => stop('timeout'));
  const silence = program.idle && watchSilence([child.stdout, child.stderr], program.idle, () => stop('idle'));
  const { isDone } = program;
  const linger =
    isDone &&
    awakeTimer(
      lingerMs,
      () => stop('done'),
      () => !isDone(),
    );
  signal.addEventListener('abort', abort);
  try {
    // Not the pipes' end: a child that holds them open would keep finished work waiting.
    const [code, killedBy] = await once(child, 'exit');
    return { code, signal: killedBy, stopped, durationMs: Math.round(performance.now() - started) };
  } finally {
    timer.cancel();
    silence?.cancel();
    linger?.cancel();
    signal.removeEventListener('abort', abort);
    await (stopping ?? stopProcesses(mark, child.pid));
    callOff();
    await Promise.all([drain(child.stdout), drain(child.stderr)]);
    await Promise.all([log.close(), errorLog?.close()]);
  }
}

export function succeeded(exit: Exit): boolean {
  return exit.code === 0 && exit.stopped === undefined;
}

export function describeExit(exit: Exit): string {
  if (exit.stopped === 'timeout') return 'timed out';
  return exit.code === null ? `was killed by ${exit.signal}` : `exited with ${exit.code}`;
}

function watchSilence(
  outputs: Readable[],
  { ms, isWorking }: NonNullable<Program['idle']>,
  expire: () => void,
): AwakeTimer {
  const timer = awakeTimer(ms, expire, isWorking);
  for (const output of outputs) output.on('data', timer.restart);
  return timer;
}

async function drain(output: Readable): Promise<void> {
  await Promise.race([finished(output).catch(() => {}), sleep(drainMs, undefined, { ref: false })]);
  output.unpipe().destroy();
}
