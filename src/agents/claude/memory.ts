import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const index = 'MEMORY.md';
const longestName = 200;

/** Claude Code's folder for the sessions that were started in `cwd`. */
export function projectFolder(configDir: string, cwd: string): string {
  const name = cwd.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= longestName) return join(configDir, 'projects', name);
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return join(configDir, 'projects', `${name.slice(0, longestName)}-${Math.abs(hash).toString(36)}`);
}

/** The notes in a project folder's memory, each under its file's name. The index comes first. */
export async function readMemory(project: string): Promise<string[]> {
  const folder = join(project, 'memory');
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.md')).sort();
  const notes: string[] = [];
  for (const name of names.sort((a, b) => Number(b === index) - Number(a === index))) {
    const text = (await readFile(join(folder, name), 'utf8').catch(() => '')).trim();
    if (text) notes.push(`${name}:\n${text}`);
  }
  return notes;
}
