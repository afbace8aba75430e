import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rm, rmdir, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { socketFolder, swarmHome } from '../config/home.js';
import { encrypts } from '../git/filters.js';
import type { Repository } from '../git/repository.js';
import { copyFolder, removeFolder } from '../process/folders.js';
import { quoteWord } from '../shell/script.js';
import { bridgedToServices } from './bridge.js';
import { asOrdinaryUser, bubblewrapArguments, ordinaryId, requireBubblewrap } from './bubblewrap.js';
import { daemonFolders, ownCargoTarget, redirectCaches } from './caches.js';
import { checkoutsOf, gitPaths, namedPaths, toolsUnder, worktreeFirst } from './checkout-view.js';
import { type Layers, layerArguments, layeredFolders, workFolders } from './layers.js';
import {
  credentials,
  ignoredEnvFiles,
  nearbyEnvFiles,
  privateFiles,
  registryCredentials,
  settingsFiles,
  withoutSecrets,
} from './logins.js';
import { mountScript } from './mount-script.js';
import { aliasesOf, type Mount, overlayable, readMounts } from './mount-table.js';
import { isWithin, pathRules, type SandboxPolicy } from './policy.js';
import type { Gate } from './registries/gate.js';
import { scratchOf, scratchRoot, setUpLayerOf } from './scratch.js';
import type { ServicePorts } from './services/services.js';

export interface SandboxRequest {
  repo: Repository;
  /** The user's checkout. */
  checkout: string;
  worktree: string;
  /** Nothing in the worktree can be written. */
  readOnly?: boolean;
  /** Further paths, from the settings. */
  write: string[];
  read?: string[];
  /** The paths that `copy` names. */
  copies?: string[];
  /** `true` is the host's network and services. A list of hosts adds to the package registries. */
  network: boolean | { hosts: string[] };
  /** The command's variables. What they name must be visible. */
  env: Record<string, string>;
  /** For set-up, whose files outside the worktree stay for later commands. A trusted one has the network and the logins. */
  setUp?: { trusted: boolean; warm: string };
  /** For the services themselves. Nothing that they write in the worktree stays. */
  service?: boolean;
  /** The running services that commands must reach. */
  servicePorts?: ServicePorts;
  /** For an agent that runs in the sandbox as a whole. */
  agent?: Confinement;
  /** Further paths that hold a login. */
  hide?: string[];
}

/** What an agent's own process needs in the sandbox. */
export interface Confinement {
  /** Its provider's hosts, which it reaches whatever `network` says. */
  hosts: string[];
  read: string[];
  /** On Linux, each is shown as a copy that can be written and is thrown away. Elsewhere it can only be read. */
  state?: string[];
}

/** The confinement of one check, one step of set-up, or all the commands of one agent. */
export interface Sandbox extends SandboxPolicy {
  /** Variables to set on top of the request's. */
  env: Record<string, string>;
  /** A writable folder that has the same path inside and outside. */
  shared: string;
  /** Present if commands reach the package registries only. */
  gate?: Gate;
  /** Whether what a service writes in the worktree goes to a layer. Otherwise it cannot write there. */
  coversWorktree?: boolean;
  /** What to run inside the sandbox in place of `command`, so that it reaches the gate and the services. */
  wrap(command: string[]): string[];
  /** Throws away what was written outside the worktree. */
  close(): Promise<void>;
}

/** Where no mount can show another text at a file's path, its tool is told of a copy. */
const settingsVariables: Record<string, string> = {
  '.gitconfig': 'GIT_CONFIG_GLOBAL',
  '.npmrc': 'npm_config_userconfig',
};

let overlays: Promise<boolean> | undefined;

export async function openSandbox(request: SandboxRequest): Promise<Sandbox> {
  const { repo, checkout, worktree, network, setUp, service, servicePorts, agent } = request;
  await mkdir(scratchOf(worktree), { recursive: true });
  const folder = await mkdtemp(`${scratchOf(worktree)}/`);
  const shared = join(folder, 'own');
  await mkdir(shared);

  const mounts = readMounts();
  const isLinux = process.platform === 'linux';
  overlays ??= isLinux ? overlaysWork(join(folder, 'trial'), mounts) : Promise.resolve(false);
  const hasLayers = await overlays;
  const coversHome = hasLayers && layeredFolders(mounts).some((it) => isWithin(it, realpathSync(homedir())));
  const coversWorktree = Boolean(service) && hasLayers && overlayable(worktree, mounts)[0] === worktree;
  const caches = coversHome ? undefined : await plainCaches(request, shared);
  const gitConfig = join(repo.commonDir, 'config');
  const scrubbed = new Map(setUp?.trusted ? [] : [...settingsFiles(), gitConfig].flatMap(scrubbedEntry));
  const checkouts = [...new Set([repo.cwd, checkout, ...checkoutsOf(repo).main])].filter((it) => it !== worktree);
  const named = namedPaths({ ...request.env, node: process.execPath, resolver: '/etc/resolv.conf' });

  const state = resolvePaths(checkout, agent?.state).filter(existsSync);
  const isOwnLogin = (path: string): boolean => state.includes(dirname(path)) && statSync(path).isFile();
  const hidden = (await hiddenPaths(request, checkouts)).filter((path) => !isOwnLogin(path));
  const tools = (await Promise.all(checkouts.map((each) => toolsUnder(each, named)))).flat();
  const writable = [worktree, ...resolvePaths(worktree, request.write)];
  const paths = pathRules([
    ['deny', [...hidden, ...[...hidden, ...scrubbed.keys()].flatMap((path) => aliasesOf(realpathSync(path), mounts))]],
    ['read', [...gitPaths(repo, worktree), ...tools, ...(caches?.read ?? []), ...resolvePaths(checkout, request.read)]],
    ['read', [...(agent?.read ?? []), ...state]],
    ['deny', isLinux ? [] : [...scrubbed.keys()]],
    ['write', [shared, ...(caches?.write ?? []), ...writable]],
    ['read', request.readOnly || service ? writable.filter((path) => isWithin(worktree, path)) : []],
    ['read', servicePorts?.sockets ? [servicePorts.sockets] : []],
    // An agent's CLI runs git outside the sandbox, and would follow this file to a config that a command wrote.
    ['read', [join(worktree, '.git')]],
    ['deny', [join(worktree, '.git/git-crypt')].filter(existsSync)],
  ]);
  const policy: SandboxPolicy = {
    paths,
    network: network === true || setUp?.trusted === true,
    sockets: paths.flatMap(([path, access]) => (access === 'write' ? path : [])),
    service,
    bwrapScript: isLinux ? join(folder, 'bwrap') : undefined,
  };
  if (policy.bwrapScript) {
    const script = mountScript(requireBubblewrap(), policy, {
      folder: join(folder, 'view'),
      worktree,
      coversWorktree,
      checkouts,
      gitDir: { path: repo.commonDir, writable: setUp !== undefined },
      replaced: new Map([[gitConfig, readFileSync(gitConfig, 'utf8')], ...scrubbed, ...(service ? renamedRoot() : [])]),
      copied: await copiesOf(state, folder),
      emptied: daemonFolders(),
      needed: [...named, ...(agent?.read ?? []).map((path) => realpathSync(path)), checkout],
      hostSockets: network === true,
      mounts,
      layers: hasLayers ? await layersOf(request, folder) : undefined,
    });
    await writeFile(policy.bwrapScript, script, { mode: 0o700 });
  }

  const env = {
    PATH: worktreeFirst(request.env.PATH ?? '', checkout, worktree),
    ...caches?.env,
    ...(isLinux ? { TMPDIR: '/tmp' } : await scrubbedCopies(scrubbed, shared)),
    ...gitFilterVariables(repo, shared),
    ...ownCargoTarget(shared),
  };
  const listed = typeof network === 'object' ? network.hosts : undefined;
  const hosts = !policy.network && (listed || agent) ? [...(listed ?? []), ...(agent?.hosts ?? [])] : undefined;
  const gated = hosts && { checkout, hosts, withoutRegistries: !listed, folder: shared };
  // Loaded late, since its libraries are large and most runs need none.
  const gate = gated && (await (await import('./registries/gate.js')).openGate(gated));
  const close = async (): Promise<void> => {
    await gate?.close();
    await removeFolder(folder);
    await rmdir(dirname(folder)).catch(() => {}); // It stays while it holds a set-up's files.
  };
  const wrap = (command: string[]): string[] => {
    const gated = gate?.wrap(command) ?? command;
    const { ports = [], sockets } = servicePorts ?? {};
    // Outermost, so that a service gets its port even if `network` lists the machine's port of that number.
    return sockets && !policy.network ? bridgedToServices({ ports, sockets }, gated) : gated;
  };
  const ports = [...(gate?.port ? [gate.port] : []), ...(servicePorts?.ports ?? [])];
  return { ...policy, ports, env, shared, gate, coversWorktree, wrap, close };
}

/** A database names its first role after the user, and its clients log in under theirs. So root's name must stay. */
function renamedRoot(): [string, string][] {
  if (asOrdinaryUser().length === 0 || !existsSync('/etc/passwd')) return [];
  const text = readFileSync('/etc/passwd', 'utf8').replace(/^root:[^:]*:0:0:/m, `root:x:${ordinaryId}:${ordinaryId}:`);
  return [[realpathSync('/etc/passwd'), text]];
}

async function hiddenPaths(
  { repo, checkout, worktree, setUp, copies = [], hide }: SandboxRequest,
  checkouts: string[],
): Promise<string[]> {
  const working = [...checkouts, ...checkoutsOf(repo).linked.filter((path) => !isWithin(swarmHome(), path))];
  const secret = [
    ...credentials(),
    ...resolvePaths(checkout, hide),
    ...(setUp?.trusted ? [] : [...registryCredentials(), ...(await privateFiles())]),
  ];
  const others = (await nearbyEnvFiles(checkout)).filter((file) => !isWithin(worktree, file));
  // `swarm exec` works in the checkout itself.
  const own = worktree === checkout ? await ignoredEnvFiles(checkout) : [];
  const envFiles = [...others, ...own.filter((file) => !copies.some((copy) => isWithin(join(checkout, copy), file)))];
  return [...working, repo.commonDir, swarmHome(), socketFolder(), scratchRoot(), ...secret, ...envFiles].filter(
    existsSync,
  );
}

async function copiesOf(paths: string[], folder: string): Promise<Map<string, string>> {
  const copies = new Map(paths.map((path, index) => [realpathSync(path), join(folder, `state-${index}`)]));
  for (const [path, copy] of copies) await copyFolder(path, copy);
  return copies;
}

function resolvePaths(from: string, paths: string[] = []): string[] {
  return paths.map((path) => resolve(from, path.replace(/^~(?=\/|$)/, homedir())));
}

async function layersOf({ worktree, setUp }: SandboxRequest, folder: string): Promise<Layers> {
  const setUpLayer = setUpLayerOf(worktree);
  // Set-up does not download again what it finds in the warm layer, so the later commands need that same one.
  const warm = join(setUpLayer, 'warm');
  if (!setUp) return { own: join(folder, 'layer'), setUp: setUpLayer, warm };
  await mkdir(setUpLayer, { recursive: true });
  await rm(warm, { force: true });
  await symlink(setUp.warm, warm);
  return { own: setUpLayer, warm };
}

/** Overlays need bubblewrap 0.11, Linux 5.11, and a disk that is not itself an overlay, as a container's is. */
async function overlaysWork(own: string, mounts: Mount[]): Promise<boolean> {
  const args = layeredFolders(mounts).flatMap((folder) => layerArguments(folder, folder, { own }));
  const temporary = layerArguments('/tmp', await mkdtemp(`${own}-`), { own });
  for (const work of workFolders([...args, ...temporary])) await mkdir(work);
  const command = [...bubblewrapArguments(true), ...args, ...temporary, '--', '/bin/sh', '-c', ':'];
  return (await execa(requireBubblewrap(), command, { reject: false, stdin: 'ignore', cwd: '/' })).exitCode === 0;
}

/** Where no layer covers the home, variables send the tools to folders of swarm's. */
async function plainCaches(
  { worktree, network, setUp, env: given }: SandboxRequest,
  scratch: string,
): Promise<{ env: Record<string, string>; read: string[]; write: string[] }> {
  const ofSetUp = join(setUpLayerOf(worktree), 'downloads');
  await mkdir(dirname(ofSetUp), { recursive: true });
  // What an agent or a check downloads must not reach the next check.
  const downloads = network && !setUp ? join(scratch, 'downloads') : ofSetUp;
  await copyFolder(setUp ? join(setUp.warm, 'downloads') : ofSetUp, downloads);
  const env = redirectCaches({ scratch, downloads, mayDownload: Boolean(network || setUp) }, given);
  return { env, read: [ofSetUp], write: setUp ? [ofSetUp] : [] };
}

function scrubbedEntry(file: string): [string, string][] {
  const text = withoutSecrets(file);
  return text === undefined ? [] : [[realpathSync(file), text]];
}

async function scrubbedCopies(scrubbed: Map<string, string>, folder: string): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  for (const [name, variable] of Object.entries(settingsVariables)) {
    const file = join(homedir(), name);
    const text = existsSync(file) ? scrubbed.get(realpathSync(file)) : undefined;
    if (text === undefined) continue;
    env[variable] = join(folder, name);
    await writeFile(join(folder, name), text);
  }
  return env;
}

/** Lets git work where its filters cannot. */
function gitFilterVariables({ commonDir }: Repository, folder: string): Record<string, string> {
  // Even `git status` makes Git LFS write to its store. It gets a scratch one, and still reads the real one.
  const hasLfs = existsSync(join(commonDir, 'lfs/objects'));
  // A sandbox has no key, and no command in it can write an object.
  const filters = readFileSync(join(commonDir, 'config'), 'utf8').match(/(?<=^\[filter ")[^"]+/gm) ?? [];
  const keyless = filters
    .filter(encrypts)
    .flatMap((name) => [`filter.${name}.clean=cat`, `filter.${name}.smudge=cat`, `diff.${name}.textconv=cksum <`]);
  const settings = [...(hasLfs ? [`lfs.storage=${folder}/lfs`] : []), ...keyless];
  return {
    ...(settings.length > 0 && { GIT_CONFIG_PARAMETERS: settings.map(quoteWord).join(' ') }),
    ...(hasLfs && { GIT_ALTERNATE_OBJECT_DIRECTORIES: join(commonDir, 'objects') }),
  };
}
