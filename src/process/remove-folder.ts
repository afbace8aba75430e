import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { runScript } from './launch.js';

const patienceMs = 50;

/** Not `fs.rm`, which takes several times as long. Go's module cache, for one, is made of read-only folders. */
const script =
  'command -p rm -rf "$1" 2> /dev/null || { [ -L "$1" ] || command -p chmod -R u+rwX "$1"; command -p rm -rf "$1"; }';

export async function removeFolder(path: string): Promise<void> {
  await runScript(script, path);
}

/** A large folder takes seconds to remove, which nobody need wait for. */
export async function startRemoving(path: string): Promise<void> {
  const child = spawn('/bin/sh', ['-c', script, 'sh', path], { cwd: '/', env: {}, detached: true, stdio: 'ignore' });
  await once(child, 'exit', { signal: AbortSignal.timeout(patienceMs) }).catch(() => child.unref());
}
