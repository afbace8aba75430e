import { quoteWord } from './script.js';

export type Quoting = 'none' | 'single' | 'double' | 'document';

/** One UTF-16 unit of a command as the shell sees it, once quotes and escapes are gone. */
export interface Letter {
  value: string;
  /** Its place in the command, with its backslash. */
  start: number;
  end: number;
  quoting: Quoting;
  /** Where the quote that holds it was opened. */
  openedAt: number;
}

interface Frame {
  quoting: Quoting;
  openedAt: number;
  /** What ends this `$(…)` or backtick substitution, inside which quoting starts afresh. */
  closer?: string;
}

const HERE_DOCUMENT = /(?<!<)<<-?\s*['"\\]?(\w+)['"]?[^\n]*\n(?<body>[\s\S]*?)^\s*\1$/dgm;

export function shellLetters(command: string): Letter[] {
  const documents = [...command.matchAll(HERE_DOCUMENT)].map((match) => match.indices?.groups?.body ?? [0, 0]);
  const letters: Letter[] = [];
  const outer: Frame[] = [];
  let frame: Frame = { quoting: 'none', openedAt: 0 };
  let commentEnd = 0;
  for (let at = 0; at < command.length; at += 1) {
    const value = command.charAt(at);
    const { quoting, openedAt } = frame;
    const letter: Letter = { value, start: at, end: at + 1, quoting, openedAt };
    if (documents.some(([start = 0, end = 0]) => at >= start && at < end))
      letters.push({ ...letter, quoting: 'document' });
    else if (at < commentEnd) letters.push(letter);
    else if (value === MARKS[quoting]) frame = { ...frame, quoting: 'none' };
    else if (quoting === 'single') letters.push(letter);
    else if (value === '\\' && (quoting === 'none' || /["\\$`]/.test(command.charAt(at + 1)))) {
      at += 1;
      if (command[at] !== '\n') letters.push({ ...letter, value: command[at] ?? value, end: at + 1 });
    } else if (quoting === 'none' && (value === "'" || value === '"')) {
      frame = { ...frame, quoting: value === "'" ? 'single' : 'double', openedAt: at };
    } else {
      letters.push(letter);
      if (quoting === 'none' && value === frame.closer) frame = outer.pop() ?? frame;
      else if (value === '`' || (value === '(' && (quoting === 'none' || command[at - 1] === '$'))) {
        outer.push(frame);
        frame = { quoting: 'none', openedAt: at, closer: value === '(' ? ')' : '`' };
      } else if (quoting === 'none' && value === '#' && /^\s?$/.test(command.charAt(at - 1))) {
        commentEnd = `${command}\n`.indexOf('\n', at);
      }
    }
  }
  return letters;
}

export const MARKS: Record<Quoting, string> = { none: '', single: "'", double: '"', document: '' };

/** `text` written so that the shell reads it unchanged at a place with this quoting. */
export function escapeFor(quoting: Quoting, text: string): string {
  if (quoting === 'document') return text;
  if (quoting === 'double') return text.replace(/["\\$`]/g, '\\$&');
  return quoting === 'single' ? text.replaceAll("'", "'\\''") : quoteWord(text);
}
