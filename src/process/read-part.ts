import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** The end of a file, from a line's start where there is one. A missing file is empty. */
export async function readTail(file: string, bytes: number): Promise<string> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const tail = readPart(file, Math.max(0, size - bytes), Math.min(size, bytes)).trimEnd();
  return size > bytes ? tail.slice(tail.indexOf('\n') + 1) : tail;
}

/** The start of a file. If that is not all of it, it ends with a whole line. */
export async function readHead(file: string, bytes: number): Promise<string> {
  const { size } = statSync(file);
  const head = readPart(file, 0, Math.min(size, bytes));
  return size > bytes ? head.slice(0, head.lastIndexOf('\n') + 1) : head;
}

/** In this thread, since a stream costs ten times what these short reads do. */
function readPart(file: string, start: number, length: number): string {
  if (length === 0) return '';
  const [buffer, descriptor] = [Buffer.allocUnsafe(length), openSync(file, 'r')];
  try {
    return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer, 0, length, start)));
  } finally {
    closeSync(descriptor);
  }
}
