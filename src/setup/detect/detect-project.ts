import { existsSync } from 'node:fs';
import { basename, join, normalize } from 'node:path';
import { escapePath } from 'tinyglobby';
import type { Check } from '../../config/settings.js';
import { expandCommand, mayHoldCommands } from '../../judge/scripts/expand.js';
import { quoteWord } from '../../shell/script.js';
import { askGit, type Folder, openFolder } from './folder.js';
import { detectHook } from './hook.js';
import { detectNode } from './node.js';
import { detectPython } from './python.js';
import {
  detectCargo,
  detectCmake,
  detectGo,
  detectGradle,
  detectMake,
  detectMaven,
  type Toolchain,
} from './toolchains.js';
import { readWorkflows } from './workflow/plan.js';
import { asWritten, type Expand } from './workflow/purpose.js';

export type DetectedCheck = Pick<Check, 'run' | 'cwd' | 'paths'>;

/** One way to install and test the project. */
export interface Commands {
  /** Where it was found, for people. */
  source: string;
  setup: string[];
  checks: DetectedCheck[];
}

export interface Detected {
  fromManifests: Commands;
  /** Absent unless a workflow runs tests in a way that swarm can follow. */
  fromWorkflows?: Commands;
  /** The commands that a line comes down to, through package scripts and make targets. */
  expand: Expand;
  /** The manifests that no commit holds. */
  uncommitted: string[];
  /** Ignored .env files. They hold secrets, so they are only offered. */
  envFiles: string[];
  /** Only offered, because a hook may expect staged files or the network. */
  hookCommands: string[];
  notes: string[];
}

/** A tool chain, and the folder that it was found in. */
type Part = Toolchain & { folder: string };

const DETECTORS = [detectNode, detectPython, detectGo, detectCargo, detectMaven, detectGradle];
/** In a project of another kind, these mostly wrap its tool or build an add-on. */
const FALLBACKS = [detectCmake, detectMake];
const ENV_FILES = ['.env', '.env.local', '.env.test'];
const NOT_A_PROJECT =
  /^(?:\..*|node_modules|vendor|third[-_]party|examples?|samples?|docs?|fixtures|testdata|tests?|templates?)$/i;

/** Looks at the root and at the folders right below it. */
export async function detectProject(root: string): Promise<Detected> {
  const tracked = new Set(await askGit(root, ['ls-files', '-z']));
  const files = [...tracked, ...(await askGit(root, ['ls-files', '-z', '--others', '--exclude-standard']))];
  const names = new Set(files.flatMap((file) => /^([^/]+)\//.exec(file)?.[1] ?? []));
  const top = openFolder(root, '', files, tracked);
  const subfolders = [...names].filter((name) => !NOT_A_PROJECT.test(name)).sort();
  const parts = findParts([top, ...subfolders.map((name) => openFolder(root, name, files, tracked))]);

  const scriptAt = (path: string): string | undefined =>
    mayHoldCommands(path) && top.has(path) ? top.read(path) : undefined;
  const expand: Expand = ({ run, cwd = '.' }) => expandCommand(run, cwd, scriptAt);
  const workflows = readWorkflows(top, expand);
  const uncommitted = parts.map(({ folder, manifest }) => join(folder, manifest)).filter((file) => !tracked.has(file));
  const leaves = parts.flatMap(({ folder, leaves = [] }) => leaves.map((path) => join(folder, path)));
  const maybeEnv = ['', ...parts.map(({ folder }) => folder)].flatMap((at) => ENV_FILES.map((name) => join(at, name)));
  const ignoredAmong = (paths: string[]): Promise<string[]> =>
    askGit(root, ['check-ignore', '-z', '--stdin'], paths.join('\0'));
  const ignored = await ignoredAmong(leaves);
  const exposed = leaves.filter((path) => !ignored.includes(path));
  const envFiles = await ignoredAmong([...new Set(maybeEnv)].filter((file) => existsSync(join(root, file))));

  const notes = parts.flatMap(({ notes = [] }) => notes);
  if (exposed.length > 0)
    notes.push(`Add ${exposed.join(' and ')} to .gitignore: set-up and checks create files there.`);
  for (const file of uncommitted)
    notes.push(`Commit ${file}: tasks start from a commit, and will not see it otherwise.`);
  if (envFiles.length > 0)
    notes.push(`Worktrees lack ignored files. If your checks need ${envFiles.join(' or ')}, uncomment "copy".`);
  return {
    fromManifests: { source: "the project's files", setup: parts.flatMap(setupOf), checks: parts.flatMap(checksOf) },
    fromWorkflows: workflows.plan && completed(workflows.plan, parts, expand),
    expand,
    uncommitted,
    envFiles,
    hookCommands: await detectHook(root, top),
    notes: [...notes, ...workflows.notes],
  };
}

/** For `filter`: keeps the first of the checks that run one command in one folder. */
export function isFirst({ run, cwd }: DetectedCheck, at: number, all: DetectedCheck[]): boolean {
  return all.findIndex((other) => other.run === run && other.cwd === cwd) === at;
}

function findParts(folders: Folder[]): Part[] {
  const parts: Part[] = [];
  for (const detect of [...DETECTORS, ...FALLBACKS]) {
    for (const folder of folders) {
      const isTested = parts.some((part) => ['', folder.name].includes(part.folder) && part.checks.length > 0);
      const toolchain = isTested && FALLBACKS.includes(detect) ? undefined : detect(folder);
      if (toolchain) parts.push({ ...toolchain, folder: folder.name });
      if (folder.name === '' && toolchain?.isWorkspace) break;
    }
  }
  return parts.sort((a, b) => a.folder.localeCompare(b.folder, 'en'));
}

function setupOf({ folder, setup }: Part): string[] {
  return setup.map((command) => (folder === '' ? command : `cd ${quoteWord(folder)} && ${command}`));
}

function checksOf({ folder, checks }: Part): DetectedCheck[] {
  return checks.map((run) => (folder === '' ? { run } : { run, cwd: folder, paths: [`${escapePath(folder)}/**`] }));
}

/** Adds what a workflow does not say: its checks download as they go, and some of its jobs could not be followed. */
function completed({ source, setup, checks }: Commands, parts: Part[], expand: Expand): Commands {
  const serves = (line: DetectedCheck, { folder, programs }: Part): boolean =>
    [...asWritten(line), ...expand(line)].some(
      ({ words: [program = '', ...args], cwd }) =>
        programs.test(basename(program)) &&
        (cwd === (folder || '.') || args.some((arg) => normalize(arg).split('/')[0] === folder)),
    );
  // What a script at the root installs cannot be told, and a second install is no harm.
  const uninstalled = parts.filter((part) => !setup.some((run) => serves({ run }, part)));
  const untested = parts.filter((part) => !checks.some((check) => serves(check, part)));
  return {
    source,
    setup: [...new Set([...uninstalled.flatMap(setupOf), ...setup])],
    checks: [...checks, ...untested.flatMap(checksOf)].filter(isFirst),
  };
}
