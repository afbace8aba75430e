const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/g;
const SPANS_LINES = /<<|['"`]|(?:^|[;&|]\s*)(?:if|for|while|until|case|function)\s|[({|&]\s*(?:#.*)?$|^[)}]|^set\s/;
const AFFECTS_NEXT_LINE = /(?:^|[;&|]\s*)(?:cd|pushd|export|unset|source|umask|ulimit|trap|alias|eval|\.)\s|^\w+=/;

/** One command that fails if any line does. On its own, `sh -c` reports only the last line's status. */
export function failFast(script: string): string {
  const lines = completeLines(script);
  if (lines === undefined) return script.trim().includes('\n') ? `set -e\n${script.trim()}` : script.trim();
  if (lines.length === 1) return lines.join('');
  // `set -e` would overlook a failing `! grep …` or `a && b`.
  return lines.map((line) => (/[;#]|\|\|/.test(withoutQuoted(line)) ? `{ ${line}\n}` : line)).join(' && ');
}

/**
 * In `make test | tail`, the filter's success is not what was meant. Only where every pipe leads to a filter that
 * reads all of its input and judges nothing: `grep` may be the check itself, and `head` breaks the pipe.
 */
export function throughFilters(command: string): string {
  const after = withoutQuoted(command)
    .split(/(?<!\|)\|&?(?!\|)/)
    .slice(1);
  const onlyFilters = after.length > 0 && after.every((rest) => /^\s*(?:tee|tail|cat)(?![\w.-])/.test(rest));
  return onlyFilters && !/^(?:set -o pipefail|\s*!)/.test(command) ? `set -o pipefail; ${command}` : command;
}

/** The script's lines as separate commands if they are independent, else the script as one. */
export function splitScript(script: string): string[] {
  const lines = completeLines(script);
  const independent = lines?.every((line) => !AFFECTS_NEXT_LINE.test(withoutQuoted(line)));
  return lines !== undefined && independent ? lines : [failFast(script)];
}

/** The line with its quoted parts masked, at the same length. */
export function withoutQuoted(line: string): string {
  return line.replace(QUOTED, (quoted) => '_'.repeat(quoted.length));
}

/** The shell does not split words at the no-break and full-width spaces that web pages and input methods leave. */
export function withPlainSpaces(line: string): string {
  const masked = withoutQuoted(line);
  return line.replace(/[\u00a0\u202f\u3000]/g, (space, at: number) => (masked[at] === space ? ' ' : space));
}

export function quoteWord(word: string): string {
  return /^[\p{L}\p{N}_./@%+:,-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function completeLines(script: string): string[] | undefined {
  const lines = script
    .replaceAll('\\\n', '')
    .split('\n')
    .map((line) => withPlainSpaces(line).trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
  return lines.some((line) => SPANS_LINES.test(withoutQuoted(line))) ? undefined : lines;
}
