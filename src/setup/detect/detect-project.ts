import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { escapePath } from 'tinyglobby';
import type { Check } from '../../config/settings.js';
import { quoteWord } from '../../shell/script.js';
import { askGit, ignoredAmong } from './ask-git.js';
import { detectCargo } from './cargo.js';
import { type Detector, type Folder, openFolder, type Toolchain } from './folder.js';
import { detectGo } from './go.js';
import { detectHook } from './hook.js';
import { detectNode } from './node.js';
import { detectPython } from './python.js';

export type DetectedCheck = Pick<Check, 'run' | 'cwd' | 'paths'>;

export interface Detected {
  setup: string[];
  checks: DetectedCheck[];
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

const DETECTORS: Detector[] = [detectNode, detectPython, detectGo, detectCargo];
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

  const checks = parts.flatMap(({ folder, toolchain }) =>
    toolchain.checks.map((run) =>
      folder === '' ? { run } : { run, cwd: folder, paths: [`${escapePath(folder)}/**`] },
    ),
  );
  const setup = parts.flatMap(({ folder, toolchain }) =>
    toolchain.setup.map((command) => (folder === '' ? command : `cd ${quoteWord(folder)} && ${command}`)),
  );
  const envFiles = await findEnvFiles(root, ['', ...parts.map(({ folder }) => folder)]);
  const hookCommands = (await detectHook(root, top)).filter((command) => !checks.some(({ run }) => run === command));
  const notes = (await Promise.all(parts.map((part) => notesOn(part, root, tracked)))).flat();
  if (checks.length === 0)
    notes.push('No checks were found. Add your test command under "checks", or nothing will test the results.');
  if (envFiles.length > 0)
    notes.push(`Worktrees lack ignored files. If your checks need ${envFiles.join(' or ')}, uncomment "copy".`);
  if (hookCommands.length > 0)
    notes.push('swarm runs no git hooks. Your pre-commit hook is offered under "checks", as a comment.');
  return { setup, checks, envFiles, hookCommands, notes };
}

async function findParts(top: Folder, subfolders: Folder[]): Promise<Part[]> {
  const parts: Part[] = [];
  for (const detect of DETECTORS) {
    for (const folder of [top, ...subfolders]) {
      const toolchain = await detect(folder);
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

async function notesOn({ folder, toolchain }: Part, root: string, tracked: Set<string>): Promise<string[]> {
  const manifest = join(folder, toolchain.manifest);
  const leaves = toolchain.leaves.map((path) => join(folder, path));
  const ignored = await ignoredAmong(root, leaves);
  const exposed = leaves.filter((path) => !ignored.includes(path));
  return [
    ...toolchain.notes,
    ...(tracked.has(manifest) ? [] : [`Commit ${manifest}: tasks start from a commit, and will not see it otherwise.`]),
    ...(exposed.length === 0
      ? []
      : [`Add ${exposed.join(' and ')} to .gitignore: set-up and checks create files there.`]),
  ];
}
