import { existsSync, realpathSync } from 'node:fs';
import { lstat, readdir, readFile, readlink, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWithin } from './policy.js';

const largestScript = 1024 * 1024;
const pathFile = /\.(pth|egg-link)$|^__editable__.*\.py$|^_.*editable.*\.py$|^pyvenv\.cfg$/;

export interface LinkSearch {
  worktree: string;
  checkout: string;
  /** What the commands get. */
  env: Record<string, string>;
  /** The copied folders, relative to the worktree, and any tool folders. */
  folders: string[];
  /** Whether commands can read the checkout, as they can without a sandbox. */
  visible?: boolean;
}

/** A symbolic link's target, or the text of a script or of a file that tells Python where to import from. */
interface Pointer {
  file: string;
  text: string;
  /** Present for a file that is no link. */
  mode?: number;
}

/** Makes the worktree's copied folders point at the worktree. */
export async function repointCopies({ worktree, checkout, folders }: LinkSearch): Promise<void> {
  const root = realpathSync(worktree);
  const repoint = repointer(checkout, root);
  for (const folder of existing(root, folders).filter((path) => isWithin(root, path))) {
    for await (const { file, text, mode } of pointersIn(folder)) {
      const moved = repoint(text);
      if (moved === text) continue;
      // A new file, since a write to a hard link would change the original too.
      await rm(file);
      await (mode === undefined ? symlink(moved, file) : writeFile(file, moved, { mode }));
    }
  }
}

/** The variables that name a path in the checkout which the worktree has too, with the worktree's in its place. */
export function repointVariables({ worktree, checkout, env }: LinkSearch): Record<string, string> {
  const repoint = repointer(checkout, realpathSync(worktree));
  const ifThere = (entry: string): string => (existsSync(repoint(entry)) ? repoint(entry) : entry);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      const moved = value.split(delimiter).map(ifThere).join(delimiter);
      return moved === value ? [] : [[name, moved]];
    }),
  );
}

/** Names something that would make a command use the user's working files in place of the worktree's. */
export async function findLinkToCheckout(search: LinkSearch): Promise<string | undefined> {
  const { env } = search;
  const [worktree, checkout] = [realpathSync(search.worktree), realpathSync(search.checkout)];
  const pattern = mentionsOf(search.checkout);
  const onPath = existing(worktree, (env.PATH ?? '').split(delimiter).filter(isAbsolute));
  // A virtual environment is in use if its programs are on PATH, whether or not it was activated.
  const environments = onPath.map((bin) => dirname(bin)).filter((folder) => existsSync(join(folder, 'pyvenv.cfg')));
  const folders = [...new Set([...existing(worktree, search.folders), ...environments])].filter(
    (folder) => folder !== checkout,
  );
  const allowed = [worktree, join(checkout, '.git'), ...folders.filter((folder) => isWithin(checkout, folder))];
  const leadsBack = (path: string): boolean => {
    const real = existsSync(path) ? realpathSync(path) : path;
    return isWithin(checkout, real) && !allowed.some((folder) => isWithin(folder, real));
  };
  const mentioned = (text: string): string[] => text.match(pattern) ?? [];

  // A folder on PATH that the sandbox hides is passed over. Installed tools are not the project's own programs.
  const ownPrograms = onPath.filter(
    (bin) => search.visible && !bin.includes('node_modules') && existsSync(join(worktree, relative(checkout, bin))),
  );
  for (const [name, value] of Object.entries(env)) {
    const entries = name === 'PATH' ? ownPrograms : [...mentioned(value), ...value.split(delimiter).filter(isAbsolute)];
    const target = entries.find(leadsBack);
    if (target) return `the variable ${name} leads to ${target}`;
  }
  for (const folder of folders) {
    for await (const { file, text, mode } of pointersIn(folder)) {
      const paths = mode === undefined ? [text] : file.endsWith('.pth') ? text.split(/\r?\n/) : [];
      const target = [...paths.map((path) => resolve(dirname(file), path)), ...mentioned(text)].find(leadsBack);
      if (target) return `${isWithin(worktree, file) ? relative(worktree, file) : file} leads to ${target}`;
    }
  }
  return undefined;
}

async function* pointersIn(path: string): AsyncGenerator<Pointer> {
  for (const entry of await readdir(path, { withFileTypes: true }).catch(() => [])) {
    const file = join(path, entry.name);
    if (entry.isDirectory()) yield* pointersIn(file);
    else if (entry.isSymbolicLink()) yield { file, text: await readlink(file) };
    else if (entry.isFile() && (pathFile.test(entry.name) || /^\.?bin$/.test(basename(path)))) {
      const { size, mode } = await lstat(file);
      const text = size > largestScript ? undefined : await readFile(file, 'utf8').catch(() => undefined);
      // A compiled program does not survive a change of length.
      if (text !== undefined && !/[\0\uFFFD]/.test(text)) yield { file, text, mode };
    }
  }
}

function repointer(checkout: string, worktree: string): (text: string) => string {
  const pattern = mentionsOf(checkout);
  return (text) =>
    text.replace(pattern, (whole, rest: string) => (isWithin(worktree, whole) ? whole : worktree + rest));
}

/** Matches a path in the checkout, but not one in a neighbour whose name begins the same. Captures the part below it. */
function mentionsOf(checkout: string): RegExp {
  const names = [realpathSync(checkout), checkout].map((path) => path.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`(?<![\\w.-])(?:${names.join('|')})(/[^\\s'":;]*|(?=$|[\\r\\n'":;]| -))`, 'g');
}

function existing(worktree: string, folders: string[]): string[] {
  return folders
    .map((folder) => resolve(worktree, folder))
    .flatMap((path) => (existsSync(path) ? [realpathSync(path)] : []));
}
