import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

export const stdoutColors: Colors = colorsFor(process.stdout);
export const stderrColors: Colors = colorsFor(process.stderr);

/** A result. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress, or an error. */
export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

let lostOutput: Error | undefined;

/** No failed write may end the process, which would drop running work. `flush` tells of it at the end. */
export function watchOutput(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, such as `head`, or a terminal that was closed, is no failure.
    if (!process.stdout.isTTY && error.code !== 'EPIPE' && error.code !== 'ECONNRESET') lostOutput ??= error;
  });
  const stdout: Writable = process.stdout;
  if (stdout instanceof Socket) return;
  // Node writes to a file once, and does not notice if only a part fitted.
  stdout._write = (chunk, _, done): void => {
    try {
      writeFileSync(process.stdout.fd, chunk);
    } catch (error) {
      lostOutput ??= error as Error;
    }
    done();
  };
}

/** Gives the error that kept a part of the result from being written, if any. */
export async function flush(): Promise<Error | undefined> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  return lostOutput;
}

function colorsFor(stream: NodeJS.WriteStream): Colors {
  return picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
}
