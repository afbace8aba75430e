import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { shortHash } from '../config/home.js';
import { pickVariables } from '../process/environment.js';
import { type Mount, overlayable } from './mount-table.js';
import { isWithin } from './policy.js';

const cacheVariables = [
  '{XDG_CACHE_HOME,XDG_DATA_HOME,XDG_STATE_HOME,PNPM_HOME,BUN_INSTALL,COREPACK_HOME,npm_config_cache,YARN_CACHE_FOLDER}',
  '{PIP_CACHE_DIR,UV_CACHE_DIR,GOPATH,GOCACHE,GOMODCACHE,CARGO_HOME,CARGO_TARGET_DIR,GRADLE_USER_HOME}',
];

/** Where package managers keep their downloads in a home. */
const homeCaches = [
  ...['.npm', '.cache', '.local/share/pnpm', '.yarn/berry', '.bun/install/cache', 'go/pkg'],
  ...['.cargo/registry', '.cargo/git', '.m2/repository', '.m2/wrapper', '.gradle/caches', '.gradle/wrapper'],
];

/** The overlayfs layers of one command. Each is a folder, with a subfolder for each path that is overlaid. */
export interface Layers {
  /** Takes what the command writes. */
  own: string;
  /** What set-up wrote. */
  setUp?: string;
  /** What an earlier set-up of the user's own commit downloaded. It is the lowest, below the user's own files. */
  warm?: string;
}

/** The folders that a command may write in without anyone else seeing it: the home, and caches outside it. */
export function layeredFolders(mounts: Mount[]): string[] {
  const caches = Object.values(pickVariables(cacheVariables)).map((value) => value.split(delimiter)[0] ?? '');
  const all = [homedir(), ...caches].filter(ensureFolder).map((folder) => realpathSync(folder));
  return [...new Set(all)]
    .filter((folder) => !all.some((other) => other !== folder && isWithin(other, folder)))
    .filter((folder) => overlayable(folder, mounts)[0] === folder);
}

/** bubblewrap's arguments for one such folder. `below` is what it starts from. The work folder is not made yet. */
export function layerArguments(folder: string, below: string, { own, setUp, warm }: Layers): string[] {
  const upper = join(own, layerName(folder));
  mkdirSync(upper, { recursive: true });
  const lower = [warm && join(warm, layerName(folder)), below, setUp && join(setUp, layerName(folder))];
  const sources = lower.flatMap((layer) => (layer && existsSync(layer) ? ['--overlay-src', realpathSync(layer)] : []));
  return [...sources, '--overlay', upper, `${upper}.work`, folder];
}

/** The folders that the overlays among bubblewrap's arguments need to exist. */
export function workFolders(args: string[]): string[] {
  return args.filter((_, index) => args[index - 2] === '--overlay');
}

/** The parts of a layer that hold downloads, and so may serve another task. The rest is the state of one set-up. */
export function downloadsIn(folders: string[]): string[] {
  const home = realpathSync(homedir());
  return folders.flatMap((folder) => (folder === home ? homeCaches : ['']).map((it) => join(layerName(folder), it)));
}

function layerName(folder: string): string {
  return shortHash(folder);
}

function ensureFolder(folder: string): boolean {
  try {
    if (folder.startsWith('/')) mkdirSync(folder, { recursive: true });
    return folder.startsWith('/');
  } catch {
    return false; // A read-only place has no cache to offer.
  }
}
