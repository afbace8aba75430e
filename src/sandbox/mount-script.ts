import { cpSync, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { shortHash } from '../config/home.js';
import { quoteWord } from '../shell/script.js';
import { mirrorWorktree } from './checkout-view.js';
import { type Layers, layerArguments, layeredFolders, workFolders } from './layers.js';
import { liveSockets, type Mount, overlayable } from './mount-table.js';
import { isWithin, nearest, type SandboxPolicy } from './policy.js';

/** What Linux can show a command beyond allowing and denying paths. */
export interface View {
  /** For the files that stand in for the real ones. No command sees it as it is. */
  folder: string;
  worktree: string;
  /** The worktree can be written to no effect. */
  coversWorktree?: boolean;
  /** Each shows the worktree. */
  checkouts: string[];
  /** Shown with only what the policy allows in it. Set-up may write there, to no effect. */
  gitDir: { path: string; writable: boolean };
  /** Files that are shown with another text. */
  replaced: Map<string, string>;
  /** Paths at which a copy is shown, which can be written. */
  copied?: Map<string, string>;
  /** Folders that are shown empty, and can be written to no effect. */
  emptied: string[];
  /** Paths that a command needs, even if they lie in a temporary folder. */
  needed: string[];
  /** Whether commands may reach the host's unix sockets. */
  hostSockets: boolean;
  mounts: Mount[];
  /** Absent where overlays cannot be had. */
  layers?: Layers;
}

interface Shown {
  args: string[];
  /** `real`: the host's own files, sockets included. `given`: the same, on purpose. `empty`: nothing of the host's. */
  shows: 'real' | 'given' | 'copy' | 'empty';
  readOnly?: boolean;
}

/**
 * A script that stands in for bubblewrap, and adds a policy's mounts to the arguments that it is given. Codex starts
 * bubblewrap itself, and so gets the same mounts as the checks.
 */
export function mountScript(bubblewrap: string, policy: SandboxPolicy, view: View): string {
  const shown = planMounts(policy, view);
  const ordered = [...shown].sort(([a], [b]) => a.length - b.length);
  const mounts = [
    ...ordered.flatMap(([, { args }]) => args),
    ...ordered.flatMap(([path, { readOnly }]) => (readOnly ? ['--remount-ro', path] : [])),
  ];
  const showing = (path: string): Shown['shows'] => nearest(shown, path)?.shows ?? 'real';
  const denied = policy.paths.flatMap(([path, access]) => (access === 'deny' && !shown.has(path) ? path : []));
  const masked = [
    ...denied.filter((file) => showing(file) !== 'empty'),
    ...(view.hostSockets ? [] : liveSockets().filter((socket) => showing(socket) === 'real')),
  ];
  // An agent's commands can run side by side, and an overlay empties its work folder when it is mounted.
  const work = workFolders(mounts);
  const words = (list: string[]): string =>
    list.map((word) => (work.includes(word) ? `${quoteWord(word)}$$` : quoteWord(word))).join(' ');
  return `#!/bin/sh
${work.length > 0 ? `command -p mkdir -p ${words(work)}` : ''}
added=
for word do
  shift
  if [ "$word$added" = -- ]; then
    added=yes
    set -- "$@" ${words(mounts)}
    for file in ${words(masked)}; do [ ! -e "$file" ] || set -- "$@" --dev-bind /dev/null "$file"; done
  fi
  set -- "$@" "$word"
done
exec ${quoteWord(bubblewrap)} "$@"
`;
}

/** The mounts, by path. Of two at one path, the later wins. */
function planMounts({ paths }: SandboxPolicy, view: View): Map<string, Shown> {
  const { folder, layers, mounts } = view;
  const shown = new Map<string, Shown>();
  const standIn = (path: string): string => {
    mkdirSync(join(folder, shortHash(path)), { recursive: true });
    return join(folder, shortHash(path));
  };
  const real = (path: string): Shown => ({ args: ['--ro-bind-try', path, path], shows: 'real' });
  // A socket cannot be reached through an overlay, whoever makes it and whenever.
  const showWithoutSockets = (root: string): void => {
    for (const tree of layers ? overlayable(root, mounts) : [])
      shown.set(tree, { args: ['--overlay-src', tree, '--tmp-overlay', tree], shows: 'copy', readOnly: true });
  };
  showWithoutSockets('/');

  const temporary = temporaryFolders(view);
  for (const path of shown.keys()) if (temporary.some((each) => isWithin(each, path))) shown.delete(path);
  for (const path of temporary) {
    const args = layers ? layerArguments(path, standIn(path), layers) : ['--bind', standIn(path), path];
    shown.set(path, { args, shows: 'empty' });
  }
  for (const path of neededIn(temporary, view.needed)) {
    shown.set(path, real(path));
    if (isFolder(path)) showWithoutSockets(path);
  }
  for (const path of layers ? layeredFolders(mounts) : [])
    if (layers && !temporary.includes(path))
      shown.set(path, { args: layerArguments(path, path, layers), shows: 'copy' });

  for (const [path, access] of paths) {
    if (access === 'write') shown.set(path, { args: ['--bind', path, path], shows: 'given' });
    else if (access === 'read') shown.set(path, real(path));
    else if (isFolder(path) && (nearest(shown, path)?.shows !== 'empty' || shown.has(path)))
      shown.set(path, { args: ['--tmpfs', path], shows: 'empty', readOnly: true });
  }
  if (view.coversWorktree)
    shown.set(view.worktree, { args: ['--overlay-src', view.worktree, '--tmp-overlay', view.worktree], shows: 'copy' });
  for (const [path, copy] of view.copied ?? []) shown.set(path, { args: ['--bind', copy, path], shows: 'copy' });
  for (const path of view.emptied) shown.set(path, { args: ['--tmpfs', path], shows: 'empty' });
  for (const socket of view.hostSockets ? liveSockets() : [])
    if (nearest(new Map(paths), socket) === undefined && nearest(shown, socket)) shown.set(socket, real(socket));

  const { path: gitDir, writable } = view.gitDir;
  const bound = (path: string): Shown => ({ args: ['--bind', standIn(path), path], shows: 'empty' });
  if (!isWithin(view.worktree, gitDir)) {
    shown.set(gitDir, { ...bound(gitDir), readOnly: !writable });
    mkdirSync(join(standIn(gitDir), 'hooks'));
    // lefthook notes there which hooks it has installed.
    if (writable && shown.delete(join(gitDir, 'info')))
      cpSync(join(gitDir, 'info'), join(standIn(gitDir), 'info'), { recursive: true, dereference: true });
  }
  for (const [file, text] of view.replaced) {
    const isInGitDir = shown.has(gitDir) && dirname(file) === gitDir;
    const copy = isInGitDir ? join(standIn(gitDir), relative(gitDir, file)) : join(folder, shortHash(file));
    writeFileSync(copy, text);
    if (isInGitDir) shown.delete(file);
    else shown.set(file, { args: ['--ro-bind', copy, file], shows: 'empty' });
  }
  for (const checkout of view.checkouts) {
    shown.set(checkout, bound(checkout));
    mirrorWorktree(standIn(checkout), checkout, view.worktree, [...shown.keys()]);
  }
  // An agent's commands share one layer, and bubblewrap can fail if two of them make the same mount point in it at once.
  const mounted = new Map([...shown.keys()].map((path) => [path, path]));
  for (const path of mounted.keys()) {
    const parent = nearest(mounted, dirname(path));
    if (parent && temporary.includes(parent)) makeMountPoint(join(standIn(parent), relative(parent, path)), path);
  }
  return shown;
}

function makeMountPoint(place: string, forPath: string): void {
  if (!existsSync(forPath)) return;
  mkdirSync(dirname(place), { recursive: true });
  if (isFolder(forPath)) mkdirSync(place, { recursive: true });
  else writeFileSync(place, '');
}

/** The shared places of which each command gets an empty one of its own. */
function temporaryFolders({ hostSockets }: View): string[] {
  const folders = ['/tmp', '/var/tmp', tmpdir(), ...(hostSockets ? [] : ['/run'])];
  return [...new Set(folders.filter(isFolder).map((folder) => realpathSync(folder)))];
}

/** What to show of the temporary folders all the same: each entry that leads to a needed path. */
function neededIn(temporary: string[], needed: string[]): string[] {
  const closest = new Map(temporary.map((folder) => [folder, folder]));
  return needed.flatMap((path) => {
    const folder = nearest(closest, path);
    if (folder === undefined || folder === path) return [];
    // Its entries hold the sockets of all the machine's services.
    return folder === '/run' ? path : join(folder, relative(folder, path).split('/')[0] ?? '');
  });
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
