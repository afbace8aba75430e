const singleQuoted = /'[^']*'?/;
const doubleQuoted = /"[^"\\]*(?:\\.[^"\\]*)*"?/;
const escaped = /\\./;
const bare = /[^\s'"\\;&|<>()]+/;
const operator = /\d?[<>]+&?|[;&|()\n]+/;

const quoting = new RegExp([singleQuoted, doubleQuoted, escaped].map(({ source }) => source).join('|'), 'gs');
const token = new RegExp(`${operator.source}|(?:${quoting.source}|${bare.source})+`, 'gs');
const shell = /(?:^|[/\\])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell)(?:\.exe)?$/i;
const scriptFlag = /^-(?:[a-z]*c|Command)$/;

/** A command line's words and operators, with their quotes still on. Nothing is expanded. */
export function shellTokens(line: string): string[] {
  return line.match(token) ?? [];
}

export function unquote(word: string): string {
  return word.replace(quoting, (part) => {
    if (part[0] === '\\') return part.slice(1);
    return part[0] === "'" ? part.slice(1, -1) : part.slice(1, -1).replace(/\\(["\\$`])/g, '$1');
  });
}

/** The command as the agent wrote it, without the `bash -lc` that its CLI put around it. */
export function commandOf(argv: string[]): string {
  return scriptOf(argv) ?? argv.map(quoted).join(' ');
}

/** The same, for a command that the CLI has joined into one line. */
export function unwrapCommand(line: string): string {
  return scriptOf(shellTokens(line).map(unquote)) ?? line;
}

function scriptOf([program = '', ...rest]: string[]): string | undefined {
  const flags = rest.slice(0, -1);
  const wraps = shell.test(program) && flags.every((flag) => flag.startsWith('-'));
  return wraps && scriptFlag.test(flags.at(-1) ?? '') ? rest.at(-1) : undefined;
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
