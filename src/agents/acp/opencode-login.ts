import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { Json } from '../json.js';
import { readSettings } from './profile.js';

const largestFile = 64 * 1024;
/** Nothing that OpenCode would take for a file's name, an address or a command. */
const token = z.string().regex(/^[\w.~+/=-]+$/);
const tokens = z.object({ access: token, refresh: token, expires: z.number() });

/**
 * A provider may take a refresh token only once, so a renewal that stayed in the agent's copy would log the user out.
 * Only the tokens go back, and only over those that the agent was given.
 */
export function loginKeeper(
  provider: string,
  given: Json,
  files: { users: string; copy: string },
): () => Promise<void> {
  let known = given.get('refresh');
  return async () => {
    const renewed = tokens.safeParse(Json.parse(await readCopy(files.copy)).get(provider)).data;
    if (renewed === undefined || renewed.refresh === known) return;
    const logins = await readSettings(files.users);
    if (logins.get(provider, 'refresh') !== known) return;
    const text = JSON.stringify({ ...logins.table(), [provider]: { ...logins.table(provider), ...renewed } }, null, 2);
    await writeFileAtomic(files.users, text);
    known = renewed.refresh;
  };
}

/** A command may have put anything in its place, such as a pipe. */
async function readCopy(file: string): Promise<string> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(largestFile), 0, largestFile, 0);
    return buffer.toString('utf8', 0, bytesRead);
  } finally {
    await handle.close();
  }
}
