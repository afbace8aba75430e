import { execa } from 'execa';
import { SwarmError } from '../error/swarm-error.js';
import { bubblewrapArguments, optOut, requireBubblewrap } from './bubblewrap.js';
import type { SandboxPolicy } from './policy.js';
import { seatbeltArguments } from './seatbelt.js';

export function sandboxed(policy: SandboxPolicy, command: string[]): string[] {
  if (process.platform === 'darwin') return ['/usr/bin/sandbox-exec', ...seatbeltArguments(policy), ...command];
  return [policy.launcher ?? requireBubblewrap(), ...bubblewrapArguments(policy.network), '--', ...command];
}

let started = false;

/** Throws unless a sandbox can start on this machine. */
export async function requireSandbox(): Promise<void> {
  if (started) return;
  const [program = '', ...args] = sandboxed({ paths: [], network: false }, ['/bin/sh', '-c', 'echo started']);
  const { stdout, stderr } = await execa(program, args, { reject: false, timeout: 20_000, stdin: 'ignore', cwd: '/' });
  started = stdout === 'started';
  if (started) return;
  throw new SwarmError('missing', {
    message: `The sandbox cannot start (${stderr.split('\n')[0] || 'it gave no reason'})`,
    hint: `Allow unprivileged user namespaces (Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0; Docker: --security-opt seccomp=unconfined), ${optOut}`,
  });
}
