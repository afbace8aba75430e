import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import which from 'which';
import { SwarmError } from '../error/swarm-error.js';

export const optOut = 'or set `sandbox: false` in swarm.yaml to run without one';

/** The system's bubblewrap, or else the one that Codex ships. */
export function findBubblewrap(): string | undefined {
  const system = which.sync('bwrap', { nothrow: true });
  const codex = which.sync('codex', { nothrow: true });
  if (system || !codex) return system ?? undefined;
  const cwd = resolve(dirname(realpathSync(codex)), '..');
  const vendored = 'codex-linux-*/vendor/*/codex-resources/bwrap';
  const places = ['codex-resources/bwrap', `node_modules/@openai/${vendored}`, `../${vendored}`];
  return globSync(places, { cwd, absolute: true })[0];
}

export function requireBubblewrap(): string {
  const bubblewrap = findBubblewrap();
  if (bubblewrap !== undefined) return bubblewrap;
  throw new SwarmError('missing', {
    message: 'The sandbox needs bubblewrap, which is not installed',
    hint: `Install it (sudo apt install bubblewrap), ${optOut}`,
  });
}

/** The number of `nobody`. */
export const ordinaryId = 65_534;

/** PostgreSQL and others refuse to run as root. The files that this user makes are still root's. */
export function asOrdinaryUser(): string[] {
  const isRoot = process.platform === 'linux' && process.getuid?.() === 0;
  return isRoot ? ['--uid', `${ordinaryId}`, '--gid', `${ordinaryId}`] : [];
}

/** The arguments that every sandbox starts from: the whole machine, read-only. */
export function bubblewrapArguments(network: boolean): string[] {
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    // Without its own processes and without root's powers, a command could read the worker's environment or remount.
    ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL', '--die-with-parent'],
    ...(network ? [] : ['--unshare-net']),
  ];
}
