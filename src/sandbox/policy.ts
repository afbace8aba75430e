import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';

export type Access = 'write' | 'read' | 'deny';
export type PathRule = [path: string, access: Access];

/** All may be read and nothing written, except as `paths` says. The deepest path decides. */
export interface SandboxPolicy {
  /** Real paths that exist, parents before their children. */
  paths: PathRule[];
  /** False: a private loopback only. */
  network: boolean;
  /** Folders or files in which unix sockets may be made and reached. */
  sockets?: string[];
  /** The loopback ports of a proxy or of services that the command may use. */
  ports?: number[];
  /** For services, which need more than other commands do: not to be root, and System V's shared memory. */
  service?: boolean;
  /** On Linux: the script, named `bwrap`, that starts bubblewrap with the mounts for `paths`. */
  bwrapScript?: string;
}

/** Of two rules for one path, the later decides. */
export function pathRules(rules: [Access, string[]][]): PathRule[] {
  const paths = new Map<string, Access>();
  for (const [access, listed] of rules) {
    for (const path of listed.filter(existsSync)) paths.set(realpathSync(path), access);
  }
  // Codex cannot start with a denied path inside a denied folder.
  return [...paths]
    .filter(([path, access]) => access !== 'deny' || nearest(paths, dirname(path)) !== 'deny')
    .sort(([a], [b]) => a.length - b.length);
}

/** The value of a path, or else of the closest folder above it that has one. */
export function nearest<T>(values: Map<string, T>, path: string): T | undefined {
  return values.get(path) ?? (dirname(path) === path ? undefined : nearest(values, dirname(path)));
}

/** Whether a path is the folder, or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  return `${path}/`.startsWith(folder === '/' ? '/' : `${folder}/`);
}
