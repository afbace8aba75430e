import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { refuse } from './bad-input.js';
import { readTextFile } from './text-file.js';

/** The name of the settings file in `root`, however it is spelled. */
export async function findConfigFile(root: string): Promise<string | undefined> {
  const names = (await readdir(root)).filter((name) => /^swarm\.ya?ml$/i.test(name)).sort();
  if (names.length <= 1) return names[0];
  refuse(names[0], `there is more than one settings file: ${names.join(' and ')}`, 'Merge them into swarm.yaml');
}

/** Whether a key's name occurs in the settings, outside comment lines. It takes no parser to find out. */
export async function maySet(root: string, key: string): Promise<boolean> {
  const file = await findConfigFile(root);
  const text = file === undefined ? '' : await readTextFile(join(root, file), file);
  return new RegExp(`^(?![ \\t]*#).*${key}`, 'im').test(text);
}
