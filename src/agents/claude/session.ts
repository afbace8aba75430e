import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Sessions } from '../agent.js';
import { readText } from '../files.js';
import { Conversation } from './conversation.js';
import { claudeHome } from './settings.js';

const memoryIndex = 'MEMORY.md';
const longestName = 200;

export const claudeSessions: Sessions = {
  home: claudeHome,

  async *files() {
    for (const folder of await pathsIn(join(claudeHome(), 'projects')))
      yield* (await pathsIn(folder)).filter((path) => /^(?!agent-).*\.jsonl$/.test(basename(path)));
  },

  async find(id) {
    const folders = await pathsIn(join(claudeHome(), 'projects'));
    return folders.map((folder) => join(folder, `${id}.jsonl`)).find(existsSync);
  },

  reader(file) {
    const conversation = new Conversation();
    let opened = false;
    return {
      read(line, at) {
        const [events, cwd] = [conversation.read(line, at), line.text('cwd')];
        if (opened || cwd === undefined || line.get('isSidechain')) return events;
        opened = true;
        // The name is the id: the lines of a resumed session may carry the one that it was copied from.
        return [{ kind: 'session', id: basename(file, '.jsonl'), cwd }, ...(events ?? [])];
      },
      finish: () => conversation.finish(),
    };
  },

  /** All worktrees share the main checkout's memory. Older versions kept one beside each folder's sessions. */
  async memory(file, mainCheckout) {
    const shared = await readMemory(projectFolder(claudeHome(), mainCheckout));
    return shared.length > 0 ? shared : readMemory(dirname(file));
  },
};

/** Claude Code's folder for the sessions that were started in `cwd`. */
export function projectFolder(home: string, cwd: string): string {
  const name = cwd.replace(/[^A-Za-z0-9]/g, '-');
  if (name.length <= longestName) return join(home, 'projects', name);
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return join(home, 'projects', `${name.slice(0, longestName)}-${Math.abs(hash).toString(36)}`);
}

/** The notes in a project folder's memory, each under its file's name. The index comes first. */
async function readMemory(project: string): Promise<string[]> {
  const folder = join(project, 'memory');
  const notes: string[] = [];
  for (const file of new Set([join(folder, memoryIndex), ...(await pathsIn(folder))])) {
    const text = file.endsWith('.md') && (await readText(file)).trim();
    if (text) notes.push(`${basename(file)}:\n${text}`);
  }
  return notes;
}

async function pathsIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));
}
