import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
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
export function redirectCaches(places: CachePlaces, given: Record<string, string> = {}): Record<string, string> {
  const { scratch, downloads, mayDownload } = places;
  const own = (name: string): string => join(scratch, name);
  const kept = (name: string): string => join(downloads, name);
  // These tools put packages into the worktree, and need a cache that they can write even to run them.
  const keptIfWritable = mayDownload ? kept : own;
  // With no way to download, and nothing from set-up, a tool is left to read the user's own cache.
  const serves = (...names: string[]): boolean => mayDownload || names.some((name) => existsSync(kept(name)));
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
    ...(serves('corepack') && { COREPACK_HOME: kept('corepack') }),
    ...(serves('pnpm') && { PNPM_HOME: kept('pnpm'), npm_config_store_dir: kept('pnpm/store') }),
    ...(serves('yarn') && { YARN_GLOBAL_FOLDER: kept('yarn') }),
    // Set for everyone, it would replace a cache that the project has committed.
    ...(process.env.YARN_CACHE_FOLDER && { YARN_CACHE_FOLDER: kept('yarn-cache') }),
    BUN_INSTALL_CACHE_DIR: keptIfWritable('bun'),
    PIP_CACHE_DIR: keptIfWritable('pip'),
    UV_CACHE_DIR: keptIfWritable('uv'),
    POETRY_CACHE_DIR: keptIfWritable('poetry'),
    POETRY_VIRTUALENVS_PATH: kept('poetry-environments'),
    ...(serves('go') && { GOPATH: kept('go'), GOMODCACHE: kept('go/pkg/mod') }),
    ...(serves('cargo/registry', 'cargo/git') && { CARGO_HOME: cargoHome(downloads) }),
    ...gradleVariables(places),
    // Java reads both, so options that `env` passes on are kept.
    [given.JAVA_TOOL_OPTIONS ? '_JAVA_OPTIONS' : 'JAVA_TOOL_OPTIONS']: [
      '-Dorg.gradle.daemon=false',
      `"-Djava.io.tmpdir=${tmp}"`,
      ...(serves('maven') ? [`"-Dmaven.repo.local=${kept('maven')}"`] : []),
      // macOS's sandbox does not take a dual-stack socket's 127.0.0.1 for the loopback.
      '-Djava.net.preferIPv4Stack=true',
    ].join(' '),
  };
}

/** A `target-dir` in the user's settings holds builds of the checkout, which Cargo could take for the worktree's. */
export function ownCargoTarget(scratch: string): Record<string, string> {
  const settings = ['config.toml', 'config'].map((name) => join(usersCargoHome(), name)).filter(existsSync);
  const isShared = settings.some((file) => /^[^#\n]*\btarget-dir\b/m.test(readFileSync(file, 'utf8')));
  return isShared ? { CARGO_TARGET_DIR: join(scratch, 'cargo-target') } : {};
}

/** A build tool that found the user's daemon listed here would hand it the build, to run outside the sandbox. */
export function daemonFolders(): string[] {
  const folders = [join(usersGradleHome(), 'daemon'), join(homedir(), '.m2/mvnd/registry')];
  return folders.filter(existsSync).map((folder) => realpathSync(folder));
}

export function usersCargoHome(): string {
  return process.env.CARGO_HOME || join(homedir(), '.cargo');
}

export function usersGradleHome(): string {
  return process.env.GRADLE_USER_HOME || join(homedir(), '.gradle');
}

/** Not in `scratch`: Cargo builds every dependency again when its sources' path changes. */
function cargoHome(downloads: string): string {
  for (const name of ['config.toml', 'config', 'credentials.toml', 'credentials', 'bin']) {
    link(join(usersCargoHome(), name), downloads, `cargo/${name}`);
  }
  return join(downloads, 'cargo');
}

/** Gradle always writes to its home, so a command that may not download gets a new one, which reads the other. */
function gradleVariables({ scratch, downloads, mayDownload }: CachePlaces): Record<string, string> {
  const users = usersGradleHome();
  const root = mayDownload ? downloads : scratch;
  for (const name of ['gradle.properties', 'init.gradle', 'init.gradle.kts', 'init.d']) {
    link(join(users, name), root, `gradle/${name}`);
  }
  const variables = { GRADLE_USER_HOME: join(root, 'gradle') };
  if (mayDownload) return variables;
  const cwd = ['caches', 'wrapper'].some((it) => existsSync(join(downloads, 'gradle', it)))
    ? join(downloads, 'gradle')
    : users;
  // The wrapper takes a lock beside its Gradle, so the folder around that must be writable.
  const options = { cwd, onlyFiles: false, expandDirectories: false, followSymbolicLinks: false };
  for (const path of globSync(['wrapper/dists/*/*/*', 'jdks/*', '!**/*.{lck,lock}'], options)) {
    link(join(cwd, path), scratch, join('gradle', path.replace(/\/$/, '')));
  }
  const caches = join(cwd, 'caches');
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
