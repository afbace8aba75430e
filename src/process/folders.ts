import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { runScript } from './launch.js';

const patienceMs = 50;

/** Not `fs.rm`, which takes several times as long. Go's module cache, for one, is made of read-only folders. */
const removal =
  'command -p rm -rf "$1" 2> /dev/null || { [ -L "$1" ] || command -p chmod -R u+rwX "$1"; command -p rm -rf "$1"; }';

export async function removeFolder(path: string): Promise<void> {
  await runScript(removal, path);
}

/** A large folder takes seconds to remove, which nobody need wait for. */
export async function startRemoving(path: string): Promise<void> {
  const child = spawn('/bin/sh', ['-c', removal, 'sh', path], { cwd: '/', env: {}, detached: true, stdio: 'ignore' });
  await once(child, 'exit', { signal: AbortSignal.timeout(patienceMs) }).catch(() => child.unref());
}

/** Has `cp` share the blocks of the original, where the file system can do that. */
export const reflinkFlags: string = process.platform === 'darwin' ? '-c' : '--reflink=auto';

/** Does nothing if `from` is missing, or `to` is there already. */
export async function copyFolder(from: string, to: string): Promise<void> {
  if (!existsSync(from) || existsSync(to)) return;
  await runScript(`command -p cp -a ${reflinkFlags} "$1" "$2"`, from, to);
}
