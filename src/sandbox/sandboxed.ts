import { execa } from 'execa';
import { SwarmError } from '../error/swarm-error.js';
import { asOrdinaryUser, bubblewrapArguments, optOut, requireBubblewrap } from './bubblewrap.js';
import type { SandboxPolicy } from './policy.js';
import { seatbeltArguments } from './seatbelt.js';

export function sandboxed(policy: SandboxPolicy, command: string[]): string[] {
  if (process.platform === 'darwin') return ['/usr/bin/sandbox-exec', ...seatbeltArguments(policy), ...command];
  const user = policy.service ? asOrdinaryUser() : [];
  return [policy.bwrapScript ?? requireBubblewrap(), ...bubblewrapArguments(policy.network), ...user, '--', ...command];
}

/** The profile is for /usr/bin/bwrap, so it does not cover the bubblewrap that Codex ships. It is loaded again at boot. */
const loadProfile = [
  'sudo apt install bubblewrap apparmor-profiles',
  'sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/',
  'sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict',
].join(' && ');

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
    hint: `Allow unprivileged user namespaces. On Ubuntu 24.04, load the AppArmor profile for bubblewrap (${loadProfile}). In Docker, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined, ${optOut}`,
  });
}
