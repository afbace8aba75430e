import { readFile, stat } from 'node:fs/promises';
import { messageOf, SwarmError } from '../error/swarm-error.js';

export const MAX_KILOBYTES = 900;
const SAVE_AS_UTF8 = 'Save it as plain text with the encoding UTF-8';

/** The file's text with LF line ends and no BOM. `file` is its name in messages. */
export async function readTextFile(path: string, file: string): Promise<string> {
  const text = decode(await readBytes(path, file), file);
  if (text.includes('\0')) refuse(file, 'the file is binary, not UTF-8 text', SAVE_AS_UTF8);
  return text.replace(/\r\n?/g, '\n');
}

async function readBytes(path: string, file: string): Promise<Buffer> {
  const unreadable = (error: unknown): never =>
    refuse(
      file,
      `the file cannot be read (${messageOf(error)})`,
      'Check its permissions, and its target if it is a link',
    );
  const stats = await stat(path).catch(unreadable);
  // Reading a pipe or a device could block for ever.
  if (!stats.isFile())
    refuse(file, `this is ${stats.isDirectory() ? 'a folder, ' : ''}not a regular file`, 'Use a text file');
  if (stats.size > MAX_KILOBYTES * 1024) {
    const message = `the file is too large: ${Math.ceil(stats.size / 1024)} KB, and the limit is ${MAX_KILOBYTES} KB`;
    refuse(file, message, 'Keep logs and data in a file of their own, and name its path');
  }
  return readFile(path).catch(unreadable);
}

function decode(bytes: Buffer, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return refuse(file, 'the file is not UTF-8 text', SAVE_AS_UTF8);
  }
}

function refuse(file: string, message: string, hint: string): never {
  throw new SwarmError('input', { file, message, hint });
}
