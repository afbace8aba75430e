import { constants, copyFile, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { refuse } from '../../config/bad-input.js';
import { folded } from '../../config/suggest.js';
import { messageOf, type Problem, SwarmError } from '../../error/swarm-error.js';
import { TASK_EXTENSION } from '../../sources/files/find-files.js';

/** Writes all the files, by name, or none. `force` is absent for a command that has no such flag. */
export async function writeAll(folder: string, files: Map<string, string>, force?: boolean): Promise<void> {
  const problems = await inTheWay(folder, [...files.keys()], force);
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  const placed: string[] = [];
  try {
    await mkdir(folder, { recursive: true });
    // A full disk shows here, before any task is in place for a night to take up.
    const staging = await mkdtemp(join(folder, '.new-'));
    try {
      for (const [name, text] of files) await writeFile(join(staging, name), text);
      for (const name of files.keys()) {
        const [from, to] = [join(staging, name), join(folder, name)];
        // A rename would replace a file that has come since the look above.
        await (force ? rename(from, to) : copyFile(from, to, constants.COPYFILE_EXCL).then(() => placed.push(to)));
      }
    } finally {
      await rm(staging, { recursive: true });
    }
  } catch (error) {
    for (const file of placed) await rm(file, { force: true });
    refuse(folder, `the tasks cannot be written (${messageOf(error)})`, 'Choose another folder with --out');
  }
}

/** Another extension or letter case makes another file, but the same task name, which would fail the next submit. */
async function inTheWay(folder: string, names: string[], force?: boolean): Promise<Problem[]> {
  const taskName = (name: string): string => folded(parse(name).name);
  const wanted = new Map(names.map((name) => [taskName(name), name]));
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.flatMap((entry) => {
    const [name, file] = [wanted.get(taskName(entry.name)), join(folder, entry.name)];
    if (name === entry.name && !entry.isDirectory()) {
      const hint = force === false ? 'Replace it with --force' : 'Choose another folder with --out';
      return force ? [] : [{ file, message: 'the file already exists', hint }];
    }
    const clashes = name !== undefined && TASK_EXTENSION.test(entry.name);
    return clashes ? [{ file, message: `this has the name that ${name} needs`, hint: 'Rename it' }] : [];
  });
}
