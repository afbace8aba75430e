import { existsSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { slotFolderOf } from '../config/home.js';
import { fields } from '../git/git.js';
import { reflinkFlags } from '../process/folders.js';
import { launch, runScript } from '../process/launch.js';
import { scratchOf, setUpLayerOf } from '../sandbox/scratch.js';
import { type BytePath, fileAt, nulSeparated } from './byte-path.js';
import { type Inventory, isFile, isLink } from './inventory.js';

const deadlineMs = 30 * 60_000;

/** The files that a set-up made in a worktree that is gone, and how to make them another worktree's. */
export interface Install {
  /** The worktree that it ran in. Nothing is there any more, so a path that went unnoticed leads to no other code. */
  madeIn: string;
  /** Where its files are now. */
  folder: string;
  /** The new files and folders, without what is inside those. */
  roots: BytePath[];
  /** The text files and links that name the worktree, such as a virtual environment's scripts. */
  texts: BytePath[];
  links: BytePath[];
}

/**
 * Finds where a set-up has built its worktree's path in. `undefined` if that cannot be changed: in a binary file, which
 * may be signed, or, with `searchOutside`, in what it wrote outside the worktree, where a tool finds it by that path.
 */
export async function findBuiltInPaths(
  worktree: string,
  files: Inventory,
  searchOutside: boolean,
): Promise<Pick<Install, 'roots' | 'texts' | 'links'> | undefined> {
  const names = namesOf(worktree);
  const hasName = (text: string): boolean => names.some((name) => text.includes(name));
  const paths = [...files.keys()];
  const roots = paths.filter((path) => !files.has(path.slice(0, Math.max(0, path.lastIndexOf('/')))));
  const layer = setUpLayerOf(worktree);
  if (paths.some(hasName)) return undefined;
  if (searchOutside && existsSync(layer) && (await isNamedIn(layer, names[0]))) return undefined;

  const plainFiles = paths.filter((path) => isFile(files.get(path)));
  // Python mends the path in a compiled module as it loads it.
  const searched = plainFiles.filter((path) => !path.endsWith('.pyc')).map((path) => `./${path}`);
  const texts = await forEachPath(worktree, searched, 'grep -lF --null -e "$0" "$@" || [ $? = 1 ]', names.join('\n'));
  if (texts.some((path) => readFileSync(fileAt(worktree, path)).includes(0))) return undefined;
  const links = paths.filter((path) => isLink(files.get(path)) && hasName(readlinkSync(fileAt(worktree, path))));
  return { roots, texts, links };
}

/** Gives a worktree its own copy of an install, by reflink where the file system has that. */
export async function copyInstall({ madeIn, folder, roots, texts, links }: Install, worktree: string): Promise<void> {
  const each = `for path do cp -a ${reflinkFlags} "./$path" "$0/$path" || exit; done`;
  await forEachPath(folder, roots, each, worktree);
  const [from, to] = [namesOf(madeIn), namesOf(worktree)];
  const moved = (text: string): Buffer =>
    Buffer.from(text.replaceAll(from[0], to[0]).replaceAll(from[1], to[1]), 'latin1');
  for (const file of texts.map((path) => fileAt(worktree, path)))
    writeFileSync(file, moved(readFileSync(file, 'latin1')));
  for (const link of links.map((path) => fileAt(worktree, path))) {
    const target = readlinkSync(link, 'latin1');
    rmSync(link);
    symlinkSync(moved(target), link);
  }
  // Nothing writes to an overlay's lower layer, so hard links are safe. The plain `downloads` folder is written in place.
  const layer = `[ -d "$1" ] || exit 0; mkdir -p "$2"; for part in "$1"/*; do case $part in
    *.work* | */\\*) ;; */downloads) cp -a ${reflinkFlags} "$part" "$2" ;; */warm) cp -P "$part" "$2" ;; *) cp -al "$part" "$2" ;;
  esac || exit; done`;
  await runScript(layer, setUpLayerOf(madeIn), setUpLayerOf(worktree));
}

/** The unique names of the slot's and the scratch folder. They appear in any form of the path: relative, escaped or a URL. */
function namesOf(worktree: string): [string, string] {
  return [basename(slotFolderOf(worktree)), basename(scratchOf(worktree))];
}

async function isNamedIn(folder: string, name: string): Promise<boolean> {
  const search = `cd "$1"; find . -name '*.work*' -prune -o \\( -name "*$2*" -o -lname "*$2*" \\) -print -o -type f ! -name '*.log' -exec grep -lF -e "$2" {} +; :`;
  return (await runScript(search, folder, name)) !== '';
}

/** Runs a script with `first` as `$0` and the paths as its arguments, and gives the paths that it prints. */
async function forEachPath(cwd: string, paths: BytePath[], script: string, first: string): Promise<BytePath[]> {
  if (paths.length === 0) return [];
  const command = ['xargs', '-0', '/bin/sh', '-c', script, first];
  const call = { command, cwd, env: { LC_ALL: 'C', PATH: '/usr/bin:/bin' }, input: nulSeparated(paths) };
  const { code, stdout, stderr } = await launch({ ...call, timeoutMs: deadlineMs });
  if (code !== 0) throw new Error(stderr.toString().trim());
  return fields(stdout.toString('latin1'));
}
