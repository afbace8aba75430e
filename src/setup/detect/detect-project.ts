import { readdir } from 'node:fs/promises';
import { basename, join, normalize } from 'node:path';
import { escapePath } from 'tinyglobby';
import type { Check } from '../../config/settings.js';
import { expandCommand, mayHoldCommands } from '../../judge/scripts/expand.js';
import { quoteWord } from '../../shell/script.js';
import { askGit, ignoredAmong } from './ask-git.js';
import { detectCargo } from './cargo.js';
import { type Detector, type Folder, openFolder, type Toolchain } from './folder.js';
import { detectGo } from './go.js';
import { detectHook } from './hook.js';
import { detectGradle, detectMaven } from './java.js';
import { detectCmake, detectMake } from './make.js';
import { detectNode } from './node.js';
import { detectPython } from './python.js';
import { readWorkflows } from './workflow/plan.js';
import type { Expand } from './workflow/purpose.js';

export type DetectedCheck = Pick<Check, 'run' | 'cwd' | 'paths'>;

/** One way to install and test the project. */
export interface Plan {
  /** Where it was found, for people. */
  source: string;
  setup: string[];
  checks: DetectedCheck[];
}

export interface Detected {
  fromManifests: Plan;
  /** Absent unless a workflow runs tests in a way that swarm can follow. */
  fromWorkflows?: Plan;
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

interface Part {
  folder: string;
  toolchain: Toolchain;
}

const DETECTORS: Detector[] = [detectNode, detectPython, detectGo, detectCargo, detectMaven, detectGradle];
/** In a project of another kind, these mostly wrap its tool or build an add-on. */
const FALLBACKS: Detector[] = [detectCmake, detectMake];
const NOT_A_PROJECT =
  /^(?:\..*|node_modules|vendor|third[-_]party|examples?|samples?|docs?|fixtures|testdata|tests?|templates?)$/i;

/** Looks at the root and at the folders right below it. */
export async function detectProject(root: string): Promise<Detected> {
  const tracked = new Set(await askGit(root, ['ls-files', '-z']));
  const files = [...tracked, ...(await askGit(root, ['ls-files', '-z', '--others', '--exclude-standard']))];
  const names = new Set(files.flatMap((file) => /^([^/]+)\//.exec(file)?.[1] ?? []));
  const top = openFolder(root, '', files, tracked);
  const subfolders = [...names].filter((name) => !NOT_A_PROJECT.test(name)).sort();
  const parts = await findParts(
    top,
    subfolders.map((name) => openFolder(root, name, files, tracked)),
  );

  const texts = new Map<string, string>();
  for (const file of files.filter(mayHoldCommands)) texts.set(file, await top.read(file));
  const expand: Expand = ({ run, cwd = '.' }) => expandCommand(run, cwd, (path) => texts.get(path));
  const fromManifests = {
    source: "the project's files",
    setup: parts.flatMap(setupOf),
    checks: parts.flatMap(checksOf),
  };
  const workflows = await readWorkflows(top, expand);
  const fromWorkflows = workflows.plan && completed(workflows.plan, parts, expand);

  const envFiles = await findEnvFiles(root, ['', ...parts.map(({ folder }) => folder)]);
  const hookCommands = await detectHook(root, top);
  const uncommitted = parts
    .map(({ folder, toolchain }) => join(folder, toolchain.manifest))
    .filter((manifest) => !tracked.has(manifest));
  const notes = [
    ...(await Promise.all(parts.map((part) => notesOn(part, root)))).flat(),
    ...uncommitted.map((file) => `Commit ${file}: tasks start from a commit, and will not see it otherwise.`),
    ...workflows.notes,
  ];
  if (envFiles.length > 0)
    notes.push(`Worktrees lack ignored files. If your checks need ${envFiles.join(' or ')}, uncomment "copy".`);
  return { fromManifests, fromWorkflows, expand, uncommitted, envFiles, hookCommands, notes };
}

function setupOf({ folder, toolchain }: Part): string[] {
  return toolchain.setup.map((command) => (folder === '' ? command : `cd ${quoteWord(folder)} && ${command}`));
}

function checksOf({ folder, toolchain }: Part): DetectedCheck[] {
  return toolchain.checks.map((run) =>
    folder === '' ? { run } : { run, cwd: folder, paths: [`${escapePath(folder)}/**`] },
  );
}

/** Adds what a workflow does not say: its checks download as they go, and some of its jobs could not be followed. */
function completed(plan: Plan, parts: Part[], expand: Expand): Plan {
  const serves = (lines: DetectedCheck[], { folder, toolchain }: Part): boolean =>
    lines.some((line) =>
      [...expandCommand(line.run, line.cwd ?? '.', () => undefined), ...expand(line)].some(
        ({ words: [program = '', ...args], cwd }) =>
          toolchain.programs.test(basename(program)) &&
          (cwd === (folder || '.') || args.some((arg) => normalize(arg).split('/')[0] === folder)),
      ),
    );
  const setupLines = plan.setup.map((run) => ({ run }));
  // What a script at the root installs cannot be told, and a second install is no harm.
  const uninstalled = parts.filter((part) => !serves(setupLines, part));
  const untested = parts.filter((part) => !serves(plan.checks, part));
  return {
    source: plan.source,
    setup: [...new Set([...uninstalled.flatMap(setupOf), ...plan.setup])],
    checks: [...plan.checks, ...untested.flatMap(checksOf)],
  };
}

async function findParts(top: Folder, subfolders: Folder[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const detect of [...DETECTORS, ...FALLBACKS]) {
    for (const folder of [top, ...subfolders]) {
      const isTested = parts.some(
        (part) => ['', folder.name].includes(part.folder) && part.toolchain.checks.length > 0,
      );
      const toolchain = isTested && FALLBACKS.includes(detect) ? undefined : await detect(folder);
      if (toolchain !== undefined) parts.push({ folder: folder.name, toolchain });
      if (folder === top && toolchain?.isWorkspace) break;
    }
  }
  return parts.sort((a, b) => a.folder.localeCompare(b.folder, 'en'));
}

async function findEnvFiles(root: string, folders: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const folder of new Set(folders)) {
    const names = await readdir(join(root, folder)).catch(() => []);
    found.push(...names.filter((name) => /^\.env(?:\.local|\.test)?$/.test(name)).map((name) => join(folder, name)));
  }
  return ignoredAmong(root, found);
}

async function notesOn({ folder, toolchain }: Part, root: string): Promise<string[]> {
  const leaves = toolchain.leaves.map((path) => join(folder, path));
  const ignored = await ignoredAmong(root, leaves);
  const exposed = leaves.filter((path) => !ignored.includes(path));
  return [
    ...toolchain.notes,
    ...(exposed.length === 0
      ? []
      : [`Add ${exposed.join(' and ')} to .gitignore: set-up and checks create files there.`]),
  ];
}
