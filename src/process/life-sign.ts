import { closeSync, constants, openSync, renameSync, rmSync } from 'node:fs';
import { runScript } from './launch.js';

/** This process's own pipes. They count as alive even if someone has deleted the file. */
const own = new Set<string>();

/**
 * Keeps a named pipe open until the returned function is called or this process dies. Unlike a heartbeat it
 * outlasts a freeze, and unlike a process id it is never reused.
 */
export async function showLife(file: string): Promise<() => void> {
  // Under another name until it is open, or it would look like a dead process's.
  await runScript('command -p mkfifo -m 600 "$1"', `${file}.new`);
  const pipe = openSync(`${file}.new`, constants.O_RDONLY | constants.O_NONBLOCK);
  renameSync(`${file}.new`, file);
  own.add(file);
  return () => {
    own.delete(file);
    rmSync(file, { force: true });
    closeSync(pipe);
  };
}

export function showsLife(file: string): boolean {
  if (own.has(file)) return true;
  try {
    closeSync(openSync(file, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    return !['ENXIO', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}
