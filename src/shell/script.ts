import { parse } from 'unbash';
import { type Quoting, shellLetters } from './letters.js';
import { parseCommands, type SimpleCommand, scriptArgument, wordsOf } from './parse.js';

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/g;
const CHANGES_SHELL = /^(?:cd|pushd|export|unset|source|umask|ulimit|trap|alias|eval|\.)$/;

/** One command that fails if any line does. On its own, `sh -c` reports only the last line's status. */
export function failFast(script: string): string {
  const lines = completeLines(script);
  if (lines === undefined) return script.trim().includes('\n') ? `set -e\n${script.trim()}` : script.trim();
  if (lines.length === 1) return lines.join('');
  // `set -e` would overlook a failing `! grep …` or `a && b`.
  return lines.map((line) => (/;|\|\|/.test(withoutQuoted(line)) ? `{ ${line}\n}` : line)).join(' && ');
}

/** The script's lines as separate commands if they are independent, else the script as one. */
export function splitScript(script: string): string[] {
  return (changesShell(script) ? undefined : completeLines(script)) ?? [failFast(script)];
}

/** Whether a later command in the same shell would feel this one, as after `cd` or an assignment. */
export function changesShell(script: string): boolean {
  const own = ownCommands(script).filter(({ within }) => !within.includes('subshell'));
  return own.some(({ words: [program] }) => program === undefined || CHANGES_SHELL.test(program));
}

/**
 * Makes `make test | tail` fail when `make` does. It applies only if every pipe leads to a filter that reads all of its
 * input and judges nothing: `grep` may be the check itself, and `head` breaks the pipe.
 */
export function throughFilters(command: string): string {
  const piped = ownCommands(command)
    .flatMap((each) => [each, ...each.substitutions])
    .filter(({ before }) => before === '|');
  const onlyFilters = piped.every(({ words, negated }) => !negated && /^(?:tee|tail|cat)$/.test(words[0] ?? ''));
  const isNeeded = piped.length > 0 && onlyFilters && !command.startsWith('set -o pipefail');
  return isNeeded ? `set -o pipefail; ${command}` : command;
}

/** The command as the agent wrote it, without the `bash -lc` that its CLI put around it. */
export function commandOf(argv: string[]): string {
  const quoted = argv.map((word, at) => (at > 0 && /^[\w=./-]+$/.test(word) ? word : quoteWord(word)));
  return scriptArgument(argv) ?? quoted.join(' ');
}

/** The same, for a command that the CLI has joined into one line. */
export function unwrapCommand(line: string): string {
  return scriptArgument(wordsOf(line) ?? []) ?? line;
}

/** The line with its quoted parts masked, at the same length. */
export function withoutQuoted(line: string): string {
  return line.replace(QUOTED, (quoted) => '_'.repeat(quoted.length));
}

/** The shell does not split words at the no-break and full-width spaces that web pages and input methods leave. */
export function withPlainSpaces(script: string): string {
  let unquoted: Set<number> | undefined;
  return script.replace(/[\u00a0\u202f\u3000]/g, (space, at: number) => {
    unquoted ??= new Set(shellLetters(script).flatMap(({ quoting, start }) => (quoting === 'none' ? start : [])));
    return unquoted.has(at) ? ' ' : space;
  });
}

export function quoteWord(word: string): string {
  return /^[\p{L}\p{N}_./@%+:,-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** `text` written so that the shell reads it unchanged at a place with this quoting. */
export function escapeFor(quoting: Quoting, text: string): string {
  if (quoting === 'document') return text;
  if (quoting === 'double') return text.replace(/["\\$`]/g, '\\$&');
  return quoting === 'single' ? text.replaceAll("'", "'\\''") : quoteWord(text);
}

/** Without those that `sh -c` gives to another shell. */
function ownCommands(script: string): SimpleCommand[] {
  return parseCommands(script).filter(({ within }) => !within.includes('sh -c'));
}

/** The lines without their comments, or `undefined` if they cannot be joined with `&&`. */
function completeLines(written: string): string[] | undefined {
  const script = withPlainSpaces(written);
  const { commands, errors = [] } = parse(script);
  const lines: { pos: number; end: number }[] = [];
  for (const { pos, end } of commands) {
    const last = lines.at(-1);
    if (last && !script.slice(last.end, pos).includes('\n')) last.end = end;
    else lines.push({ pos, end });
  }
  const texts = lines.map(({ pos, end }) => script.slice(pos, end));
  const staysWhole = errors.length > 0 || commands.some(({ background }) => background);
  return staysWhole || texts.some((text) => /(?<!\\)\n|<<|^set\s/.test(withoutQuoted(text))) ? undefined : texts;
}
