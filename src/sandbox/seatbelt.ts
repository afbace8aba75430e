import { dirname } from 'node:path';
import { execaSync } from 'execa';
import type { Access, SandboxPolicy } from './policy.js';

/**
 * What toolchains need. Left out on purpose: LaunchServices, Apple events and launchd, which start programs outside
 * the sandbox; the keychain and the clipboard; and `dirhelper`, with which `mktemp` would ignore TMPDIR.
 */
const toolchains = [
  '(allow process-exec process-fork file-read*)',
  '(deny process-info*)',
  '(allow process-info* (target same-sandbox))',
  '(allow signal (target same-sandbox))',
  // Not all of `kern.`, which has other processes' environments.
  `(allow sysctl-read ${each('sysctl-name-prefix', 'hw. machdep. vm. sysctl. net.routetable. security.mac.')}
    ${each('sysctl-name-prefix', 'kern.os kern.max kern.boot kern.tcsm_ kern.usrstack kern.proc.pid. kern.proc.pgrp.')}
    ${each('sysctl-name', 'kern.argmax kern.hostname kern.ngroups kern.secure_kernel kern.version kern.ipc.somaxconn')})`,
  // The JVM and V8 ask about the processor with calls that count as writes.
  `(allow sysctl-write ${each('sysctl-name', 'kern.grade_cputype kern.tcsm_enable')})`,
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
  '(allow ipc-posix-sem ipc-posix-shm pseudo-tty)',
  services('system.opendirectoryd.libinfo system.notification_center logd PowerManagement.control FSEvents'),
  `(allow file-write-data file-ioctl (subpath "/dev/fd")
    ${each('literal', '/dev/null /dev/zero /dev/stdout /dev/stderr /dev/dtracehelper /dev/ptmx')})`,
  // The extension marks the terminals that the command opened, and so leaves out the user's.
  '(allow file-write-data file-ioctl (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))',
  '(allow system-socket (socket-domain AF_UNIX))',
  // Seatbelt's "localhost" misses a dual-stack socket that is bound to 127.0.0.1.
  '(allow network-bind network-inbound (local ip "*:*"))',
];

/** Any host, and the services that look up names and check certificates. */
const internet = [
  '(allow network-outbound (remote ip "*:*"))',
  '(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))',
  '(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))',
  services('dnssd.service networkd SystemConfiguration.configd SystemConfiguration.DNSConfiguration'),
];

const certificates = services('trustd trustd.agent ocspd');

// All three name the same operations, since a rule for a narrower one would win wherever it stood.
const fileRules: Record<Access, (filter: string) => string> = {
  write: (filter) => `(allow file-read* file-write* ${filter})`,
  read: (filter) => `(allow file-read* ${filter}) (deny file-write* ${filter})`,
  deny: (filter) => `(deny file-read* file-write* ${filter})`,
};

/** Arguments for macOS's `sandbox-exec`. The last rule that matches decides; paths go in as parameters. */
export function seatbeltArguments(
  { paths, network, sockets = [], ports = [], service }: SandboxPolicy,
  openPorts: () => number[] = hostPorts,
): string[] {
  const values: string[] = [];
  const param = (path: string): string => `(param "P${values.push(path) - 1}")`;
  const profile = [
    '(version 1) (deny default)',
    ...toolchains,
    ...(service ? ['(allow ipc-sysv-shm ipc-sysv-sem)'] : []),
    ...(network ? internet : loopback(openPorts().filter((port) => !ports.includes(port)))),
    ...(network || ports.length > 0 ? [certificates] : []),
    ...sockets
      .map(param)
      .flatMap((path) => [
        `(allow network-bind network-inbound (local unix-socket (subpath ${path})))`,
        `(allow network-outbound (remote unix-socket (subpath ${path})))`,
      ]),
    ...paths.map(([path, access]) => fileRules[access](`(subpath ${param(path)})`)),
    // Resolving a path looks at every folder on the way, also at a denied one.
    '(allow file-read-metadata (vnode-type DIRECTORY))',
    ...fixedFolders(paths).map((folder) => `(deny file-write-unlink (literal ${param(folder)}))`),
  ];
  return ['-p', profile.join('\n'), ...values.flatMap((path, index) => ['-D', `P${index}=${path}`]), '--'];
}

export function hostPorts(): number[] {
  return listeningPorts(execaSync('/usr/sbin/netstat', ['-an', '-p', 'tcp']).stdout);
}

/** The ports that wait for connections, from the output of macOS's `netstat -an`. */
export function listeningPorts(netstat: string): number[] {
  return [...new Set([...netstat.matchAll(/\.(\d+) +\*\.\* +LISTEN/g)].map(([, port]) => Number(port)))];
}

/** macOS has one loopback for all. Tests may use it, but not to reach the services that were there before them. */
function loopback(closed: number[]): string[] {
  return [
    '(allow network-outbound (remote ip "localhost:*"))',
    ...closed.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ];
}

/** Rules go by path, so renaming a writable folder would take what is protected inside it out from under its rule. */
function fixedFolders(paths: SandboxPolicy['paths']): string[] {
  const writable = paths.filter(([, access]) => access === 'write').map(([path]) => path);
  const above = (path: string): string[] =>
    writable.some((folder) => path.startsWith(`${folder}/`)) ? [dirname(path), ...above(dirname(path))] : [];
  return [...new Set(paths.flatMap(([path, access]) => (access === 'write' ? [] : above(path))))];
}

function services(names: string): string {
  return `(allow mach-lookup ${each('global-name', names, 'com.apple.')})`;
}

function each(filter: string, names: string, prefix = ''): string {
  return names.replace(/\S+/g, (name) => `(${filter} "${prefix}${name}")`);
}
