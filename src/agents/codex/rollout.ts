import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentEvent } from '../event.js';
import { type ReadOptions, readNativeFile } from '../transcript/native-file.js';
import { rolloutReader } from './transcript/records.js';

export function readCodexRollout(file: string, options?: ReadOptions): AsyncIterable<AgentEvent> {
  return readNativeFile(file, rolloutReader(), options);
}

/** The newest days are searched first, so a session that has just run is found in the first folder or two. */
export async function findCodexRollout(home: string, id: string): Promise<string | undefined> {
  for await (const file of codexRollouts(home)) if (file.endsWith(`-${id}.jsonl`)) return file;
  return undefined;
}

export function codexRollouts(home: string): AsyncIterable<string> {
  return newestFirst(join(home, 'sessions'));
}

async function* newestFirst(folder: string): AsyncIterable<string> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names.sort().reverse()) {
    if (name.endsWith('.jsonl')) yield join(folder, name);
    else if (/^\d+$/.test(name)) yield* newestFirst(join(folder, name));
  }
}
