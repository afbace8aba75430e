import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { messageOf } from '../error/swarm-error.js';
import { refuse } from './bad-input.js';

const MAX_KILOBYTES = 900;
const SAVE_AS_UTF8 = 'Save it as plain text with the encoding UTF-8';

/** The file's text, as `cleanText` gives it. `file` is its name in messages. */
export async function readTextFile(path: string, file: string): Promise<string> {
  const hint = 'Check its permissions, and its target if it is a link';
  const unreadable = (error: unknown): never => refuse(file, `the file cannot be read (${messageOf(error)})`, hint);
  const stats = await stat(path).catch(unreadable);
  // Reading a pipe or a device could block for ever.
  if (!stats.isFile())
    refuse(file, `this is ${stats.isDirectory() ? 'a folder, ' : ''}not a regular file`, 'Use a text file');
  requireSmall(stats.size, file);
  return cleanText(await readFile(path).catch(unreadable), file);
}

/** With LF line ends and no BOM. */
export function cleanText(bytes: Buffer, file: string): string {
  requireSmall(bytes.length, file);
  if (!isUtf8(bytes)) refuse(file, 'the file is not UTF-8 text', SAVE_AS_UTF8);
  if (bytes.includes(0)) refuse(file, 'the file is binary, not UTF-8 text', SAVE_AS_UTF8);
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

function requireSmall(size: number, file: string): void {
  if (size <= MAX_KILOBYTES * 1024) return;
  const message = `the file is too large: ${Math.ceil(size / 1024)} KB, and the limit is ${MAX_KILOBYTES} KB`;
  refuse(file, message, 'Keep logs and data in a file of their own, and name its path');
}
