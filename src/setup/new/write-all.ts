import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { messageOf, type Problem, SwarmError } from '../../error/swarm-error.js';

/** Writes all the files, by name, or none. */
export async function writeAll(folder: string, files: Map<string, string>, force: boolean): Promise<void> {
  const problems = await inTheWay(folder, [...files.keys()], force);
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  try {
    await mkdir(folder, { recursive: true });
    // A full disk shows here, before any task is in place for a night to take up.
    const staging = await mkdtemp(join(folder, '.new-'));
    try {
      for (const [name, text] of files) await writeFile(join(staging, name), text);
      for (const name of files.keys()) await rename(join(staging, name), join(folder, name));
    } finally {
      await rm(staging, { recursive: true });
    }
  } catch (error) {
    const message = `the tasks cannot be written (${messageOf(error)})`;
    throw new SwarmError('input', { file: folder, message, hint: 'Choose another folder with --out' });
  }
}

/** Another extension or letter case makes another file, but the same task name, which would fail the next submit. */
async function inTheWay(folder: string, names: string[], force: boolean): Promise<Problem[]> {
  const taskName = (name: string): string => parse(name).name.normalize('NFC').toLowerCase();
  const wanted = new Map(names.map((name) => [taskName(name), name]));
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.flatMap((entry) => {
    const [name, file] = [wanted.get(taskName(entry.name)), join(folder, entry.name)];
    if (name === entry.name && !entry.isDirectory()) {
      return force ? [] : [{ file, message: 'the file already exists', hint: 'Replace it with --force' }];
    }
    const clashes = name !== undefined && /\.(?:md|markdown|txt)$/i.test(entry.name);
    return clashes ? [{ file, message: `this has the name that ${name} needs`, hint: 'Rename it' }] : [];
  });
}
