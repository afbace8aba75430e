import { readdir, readFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { git } from '../../git/git.js';

const mostTasks = 300;

/** Names of this checkout's recent tasks, for a shell to complete. They come from the status files, which needs no Redis. */
export async function taskNames(cwd = '.'): Promise<string[]> {
  const folder = join(await git({ cwd }, ['rev-parse', '--show-toplevel']), '.swarm/status');
  const files = (await readdir(folder).catch(() => [])).filter((file) => file.endsWith('.status.md'));
  const names = new Set<string>();
  for (const file of files.sort().slice(-mostTasks)) {
    const { name } = parse(/^- Task file: (.*)/m.exec(await readFile(join(folder, file), 'utf8'))?.[1] ?? '');
    // A name that would need quotes is offered as its id.
    names.add(/^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name) ? name : file.replace(/\.status\.md$/, ''));
  }
  return [...names];
}
