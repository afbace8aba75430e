import { existsSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';

export interface CachePlaces {
  /** The command's own folder, which is thrown away after it. */
  scratch: string;
  /** The worktree's own folder of downloaded packages. */
  downloads: string;
  /** Whether the command may write to `downloads`. */
  mayDownload: boolean;
}

/** Variables that keep tools from writing to the user's home and /tmp. Makes the folders and links that they name. */
export function redirectCaches(places: CachePlaces): Record<string, string> {
  const { scratch, downloads, mayDownload } = places;
  const own = (name: string): string => join(scratch, name);
  const kept = (name: string): string => join(downloads, name);
  // These tools put packages into the worktree, and need a cache that they can write even to run them.
  const keptIfWritable = mayDownload ? kept : own;
  mkdirSync(downloads, { recursive: true });
  const tmp = makeFolder(scratch, 'tmp');
  // npx's programs lie beside npm's downloads.
  if (mayDownload) link(makeFolder(downloads, 'npm'), scratch, 'npm/_cacache');
  return {
    TMPDIR: tmp,
    TMPPREFIX: join(tmp, 'zsh'),
    xcrun_db: join(tmp, 'xcrun_db'),
    XDG_CACHE_HOME: makeFolder(scratch, 'cache'),
    CLANG_MODULE_CACHE_PATH: own('clang'),
    CCACHE_DIR: own('ccache'),
    GOCACHE: own('go-build'),
    // From a git worktree, turbo and nx would use the main checkout's cache.
    TURBO_CACHE_DIR: own('turbo'),
    NX_CACHE_DIRECTORY: own('nx'),
    NX_WORKSPACE_DATA_DIRECTORY: own('nx-data'),
    NX_SOCKET_DIR: tmp,
    NX_DAEMON: 'false',
    npm_config_cache: own('npm'),
    ...(mayDownload && { npm_config_devdir: kept('node-gyp') }),
    COREPACK_HOME: kept('corepack'),
    PNPM_HOME: kept('pnpm'),
    npm_config_store_dir: kept('pnpm/store'),
    YARN_GLOBAL_FOLDER: kept('yarn'),
    // Set for everyone, it would replace a cache that the project has committed.
    ...(process.env.YARN_CACHE_FOLDER && { YARN_CACHE_FOLDER: kept('yarn-cache') }),
    BUN_INSTALL_CACHE_DIR: keptIfWritable('bun'),
    PIP_CACHE_DIR: keptIfWritable('pip'),
    UV_CACHE_DIR: keptIfWritable('uv'),
    POETRY_CACHE_DIR: keptIfWritable('poetry'),
    POETRY_VIRTUALENVS_PATH: kept('poetry-environments'),
    GOPATH: kept('go'),
    GOMODCACHE: kept('go/pkg/mod'),
    CARGO_HOME: cargoHome(downloads),
    ...gradleVariables(places),
    JAVA_TOOL_OPTIONS: [
      `"-Djava.io.tmpdir=${tmp}"`,
      `"-Dmaven.repo.local=${kept('maven')}"`,
      // macOS's sandbox does not take a dual-stack socket's 127.0.0.1 for the loopback.
      '-Djava.net.preferIPv4Stack=true',
    ].join(' '),
  };
}

/** Not in `scratch`: Cargo builds every dependency again when its sources' path changes. */
function cargoHome(downloads: string): string {
  const users = process.env.CARGO_HOME || join(homedir(), '.cargo');
  for (const name of ['config.toml', 'config', 'credentials.toml', 'credentials', 'bin']) {
    link(join(users, name), downloads, `cargo/${name}`);
  }
  return join(downloads, 'cargo');
}

/** Gradle always writes to its home, so a command that may not download gets a new one, which reads the other. */
function gradleVariables({ scratch, downloads, mayDownload }: CachePlaces): Record<string, string> {
  const users = process.env.GRADLE_USER_HOME || join(homedir(), '.gradle');
  const root = mayDownload ? downloads : scratch;
  for (const name of ['gradle.properties', 'init.gradle', 'init.gradle.kts', 'init.d']) {
    link(join(users, name), root, `gradle/${name}`);
  }
  const variables = { GRADLE_USER_HOME: join(root, 'gradle'), GRADLE_OPTS: '-Dorg.gradle.daemon=false' };
  if (mayDownload) return variables;
  // The wrapper takes a lock beside its Gradle, so the folder around that must be writable.
  const options = { cwd: downloads, onlyFiles: false, expandDirectories: false, followSymbolicLinks: false };
  for (const path of globSync(['gradle/wrapper/dists/*/*/*', 'gradle/jdks/*', '!**/*.{lck,lock}'], options)) {
    link(join(downloads, path), scratch, path.replace(/\/$/, ''));
  }
  const caches = join(downloads, 'gradle/caches');
  return { ...variables, ...(existsSync(join(caches, 'modules-2')) && { GRADLE_RO_DEP_CACHE: caches }) };
}

function link(target: string, root: string, path: string): void {
  if (!existsSync(target)) return;
  makeFolder(root, dirname(path));
  rmSync(join(root, path), { recursive: true, force: true });
  symlinkSync(target, join(root, path));
}

/** This runs outside the sandbox, so it follows no link that an earlier command left under `root`. */
function makeFolder(root: string, path: string): string {
  if (path === '.') return root;
  makeFolder(root, dirname(path));
  const folder = join(root, path);
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
  mkdirSync(folder, { recursive: true });
  return folder;
}
