import { createReadStream } from 'node:fs';
import { diffTree, type GitPlace, git, withoutIndex, withScratchFile } from './git.js';

const pieceLength = 256 * 1024;
/** A line that is cut into pieces repeats this much, so that no secret is cut in two. */
const overlap = 4096;
const escapes: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Some or all of the lines that one file gained and lost. */
export interface ChangedLines {
  path: string;
  added: { number: number; text: string }[];
  removed: string[];
}

/** Hands over a diff of any size in small pieces. Every file is read as text, whatever `.gitattributes` says. */
export function eachChangedLines(
  repo: GitPlace,
  from: string,
  to: string,
  take: (piece: ChangedLines) => void,
): Promise<void> {
  return withScratchFile(async (file) => {
    const asText = ['--text', '--no-textconv', '--no-ext-diff', '--no-prefix'];
    await git(withoutIndex(repo), [...diffTree, '-M', '-U0', ...asText, `--output=${file}`, from, to]);
    let piece: ChangedLines = { path: '', added: [], removed: [] };
    let [inHeader, number, length] = [true, 0, 0];
    const flush = (path: string): void => {
      if (length > 0) take(piece);
      [piece, length] = [{ path, added: [], removed: [] }, 0];
    };
    for await (const { line, continues } of linesOf(file)) {
      if (line.startsWith('diff --git ')) inHeader = true;
      else if (line.startsWith('@@')) [inHeader, number] = [false, Number(/\+(\d+)/.exec(line)?.[1])];
      else if (inHeader && /^(?:\+\+\+|---) (?!\/dev\/null$)/.test(line)) flush(unquoted(line.slice(4)));
      else if (!inHeader && /^[+-]/.test(line)) {
        // Without its zero bytes, UTF-16 reads as the ASCII that it holds.
        const text = line.slice(1).replace(/\0|\r$/g, '');
        if (line.startsWith('-')) piece.removed.push(text);
        else piece.added.push({ number: continues ? number : number++, text });
        length += line.length;
        if (length > pieceLength) flush(piece.path);
      }
    }
    flush('');
  });
}

/** Each piece of a long line begins with the line's sign. */
async function* linesOf(file: string): AsyncGenerator<{ line: string; continues: boolean }> {
  let rest = '';
  for await (const chunk of createReadStream(file, 'utf8')) {
    const lines = `${rest}${chunk}`.split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) yield { line, continues: false };
    if (rest.length <= pieceLength) continue;
    yield { line: rest, continues: true };
    rest = rest[0] + rest.slice(-overlap);
  }
}

function unquoted(name: string): string {
  const path = name.replace(/\t$/, '');
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\(?:(\d{3})|(.))/g, (_, octal, letter) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (escapes[letter] ?? letter),
    );
}
