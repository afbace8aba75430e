import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { parse as parseIni } from 'ini';
import { expandHome } from '../../config/repository-path.js';
import { fields, tryGit } from '../../git/git.js';
import { pickVariables } from '../../process/environment.js';
import { usersCargoHome } from '../caches.js';

/** What the user's own files and environment say about package registries. No worktree is read. */
export interface RegistryConfig {
  /** npm's public registry, and every registry and download address that they name. */
  urls: URL[];
  /** Those, and the public registries of all ecosystems, as `URL.host` gives them. */
  hosts: string[];
  /** Variables that name the user's registries, without credentials. */
  env: Record<string, string>;
  /** The user's ~/.npmrc, then each of the checkout's, as written. */
  npmrcs: Npmrc[];
  /** Whom npm trusts, and its proxy, by those files and the machine's npmrc. */
  tls: { ca?: string; rejectUnauthorized: boolean };
  proxy?: string;
}

export type Npmrc = Record<string, unknown>;

/** No host where anyone can keep files of their own, such as a code host or a storage service. */
const publicRegistries = [
  ['registry.yarnpkg.com', 'repo.yarnpkg.com', 'npm.jsr.io', 'jsr.io'],
  ['pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io'],
  ['proxy.golang.org', 'sum.golang.org'],
  ['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  ['rubygems.org', 'index.rubygems.org', 'api.nuget.org'],
].flat();

const addressVariables = [
  '{npm_config_registry,NPM_CONFIG_REGISTRY,COREPACK_NPM_REGISTRY,YARN_REGISTRY,YARN_NPM_REGISTRY_SERVER}',
  '{PIP,UV}_{INDEX_URL,EXTRA_INDEX_URL,FIND_LINKS}',
  '{UV_INDEX,UV_DEFAULT_INDEX,GOPROXY,CARGO_REGISTRIES_*_INDEX,MVNW_REPOURL}',
];

/** Each captures a value that holds addresses. A lock file's other links, such as `funding`, are no registries. */
const setting =
  /^[ \t"'-]*(?:[@\w.-]+:)?(?:registry|npmRegistryServer|(?:extra[-_])?index(?:[-_]url)?|find-links|url|i|GOPROXY)\b(.*(?:\n[ \t]+["']?http.*)*)/gim;
const locked = /\b(?:resolved"?:?|tarball:|remote:|(?:registry|url|source) =) ("[^"\n]*"|[^\s{]+)/g;
/** Cargo.lock's name for crates.io. Cargo does not go there. */
const cratesIndex = 'https://github.com/rust-lang/crates.io-index';
const mavenUrl = /<url>([^<]*)</g;

const settingFiles = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'uv.toml', '.cargo/config.toml', 'requirements*.txt'];
const lockFiles = [
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock'],
  ...['uv.lock', 'poetry.lock', 'Cargo.lock', 'Gemfile.lock'],
];

export async function readRegistryConfig(checkout: string): Promise<RegistryConfig> {
  const { env } = process;
  const home = homedir();
  const configs = ['/etc', join(home, 'Library/Application Support'), env.XDG_CONFIG_HOME || join(home, '.config')];
  const inConfigs = (path: string): string[] => configs.map((folder) => join(folder, path));
  const projectFiles = await filesOf(checkout, settingFiles);
  const userNpmrc = npmVariable('userconfig') ?? join(home, '.npmrc');
  const npmPrefix = npmVariable('prefix') ?? dirname(dirname(process.execPath));
  const [npm, pip, go, others, locks, [maven = ''], [machineNpm = '']] = await Promise.all([
    readAll([userNpmrc, ...projectFiles.filter((file) => basename(file) === '.npmrc')]),
    readAll(['/etc/pip.conf', join(home, '.pip/pip.conf'), ...inConfigs('pip/pip.conf'), env.PIP_CONFIG_FILE ?? '']),
    readAll(inConfigs('go/env')),
    readAll([
      ...['.yarnrc', '.yarnrc.yml'].map((file) => join(home, file)),
      ...['config', 'config.toml'].map((file) => join(usersCargoHome(), file)),
      ...['uv/uv.toml', 'pnpm/rc'].flatMap(inConfigs),
      ...projectFiles,
    ]),
    filesOf(checkout, lockFiles).then(readAll),
    readAll([join(home, '.m2/settings.xml')]),
    readAll([npmVariable('globalconfig') ?? join(npmPrefix, 'etc/npmrc')]),
  ]);

  const npmrcs = npm.map((text) => parseIni(text));
  const variables = pickVariables(addressVariables);
  // A file that holds a login is hidden from commands, and its registry with it.
  const fromFiles = {
    // The variable would outrank a project's own choice.
    npm_config_registry: npmrcs.slice(1).some(({ registry }) => registry) ? undefined : npmrcs[0]?.registry,
    PIP_INDEX_URL: matches(pip, /^index[-_]url *[=:] *(\S+)/gm).at(-1),
    PIP_EXTRA_INDEX_URL: matches(pip, /^extra[-_]index[-_]url *[=:]((?:\s*http\S+)+)/gm).at(-1),
    GOPROXY: matches(go, /^GOPROXY=(.+)/gm).at(-1),
  };
  for (const [name, value] of Object.entries(fromFiles))
    if (typeof value === 'string' && !variables[name.toUpperCase()]) variables[name] ||= expandVariables(value).trim();

  const values = [
    ...Object.values(variables),
    ...matches([machineNpm, ...npm, ...pip, ...go, ...others], setting).map(expandVariables),
    ...matches(locks, locked),
    ...matches([maven.replace(/<!--[\s\S]*?-->/g, '')], mavenUrl),
  ];
  const urls = [...new Set(['https://registry.npmjs.org', ...matches(values, /(https?:\/\/[^\s"',|<>\]]+)/g)])]
    .filter((address) => address !== cratesIndex && URL.canParse(address))
    .map((address) => new URL(address));
  return {
    urls,
    hosts: [...new Set([...publicRegistries, ...urls.map(({ host }) => host)])],
    env: Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, withoutCredentials(value)])),
    npmrcs,
    ...(await npmNetwork(Object.assign(parseIni(machineNpm), ...npmrcs), checkout)),
  };
}

async function npmNetwork(npmrc: Npmrc, checkout: string): Promise<Pick<RegistryConfig, 'tls' | 'proxy'>> {
  const { cafile, ca = [], 'strict-ssl': strict, 'https-proxy': proxy = npmrc.proxy } = npmrc;
  const file = npmVariable('cafile') ?? cafile;
  const trusted =
    typeof file === 'string' ? await readAll([resolve(checkout, expandHome(expandVariables(file)))]) : [ca].flat();
  return {
    tls: { ca: trusted.filter(Boolean).join('\n') || undefined, rejectUnauthorized: strict !== false },
    proxy: typeof proxy === 'string' ? expandVariables(proxy) : undefined,
  };
}

export function withoutCredentials(text: string): string {
  return text.replace(/\/\/[^\s/]*@/g, '//');
}

/** Fills in `${NAME}`, as npm, yarn and pip do. */
export function expandVariables(text: string): string {
  return text.replace(/\$\{(\w+)(?:\?|:?-([^}]*))?\}/g, (_, name, fallback = '') => process.env[name] || fallback);
}

function npmVariable(key: string): string | undefined {
  return process.env[`npm_config_${key}`] || process.env[`NPM_CONFIG_${key.toUpperCase()}`] || undefined;
}

/** Tracked files at any depth, and those at the root, where an ignored .npmrc lies. */
async function filesOf(checkout: string, names: string[]): Promise<string[]> {
  const { stdout } = await tryGit({ cwd: checkout }, ['ls-files', '-z', ...names.map((name) => `:(glob)**/${name}`)]);
  return [...new Set([...names, ...fields(stdout)])].map((path) => join(checkout, path));
}

async function readAll(files: string[]): Promise<string[]> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  return texts.map((text) => text.replace(/^\uFEFF|\r/g, ''));
}

function matches(texts: string[], pattern: RegExp): string[] {
  return texts.flatMap((text) => [...text.matchAll(pattern)].map(([, value = '']) => value));
}
