import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { field, parseJson } from '../transcript/rules.js';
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
  given: unknown,
  files: { users: string; copy: string },
): (() => Promise<void>) | undefined {
  if (field(given, 'type') !== 'oauth') return undefined;
  let known = field(given, 'refresh');
  return async () => {
    const renewed = tokens.safeParse(field(parseJson(await readCopy(files.copy)), provider)).data;
    if (renewed === undefined || renewed.refresh === known) return;
    const logins = await readSettings(files.users);
    if (field(logins[provider], 'refresh') !== known) return;
    const text = JSON.stringify({ ...logins, [provider]: { ...Object(logins[provider]), ...renewed } }, null, 2);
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
