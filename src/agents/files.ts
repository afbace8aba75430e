import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** Without its BOM. Empty if the file cannot be read. */
export async function readText(file: string): Promise<string> {
  return new TextDecoder().decode(await readFile(file).catch(() => undefined));
}

/** A path from the user's settings, which may start with `~/`. */
export function resolveFrom(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=\/)/, homedir()));
}

/** Gives `use` a new private folder, whose path starts with `prefix`, and removes it afterwards. */
export async function withFolder<T>(prefix: string, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(prefix);
  return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
