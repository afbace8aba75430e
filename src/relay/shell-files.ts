import { join } from 'node:path';
import { shellTokens, unquote } from '../shell/words.js';

export interface ShellFiles {
  read: string[];
  edited: string[];
}

const viewers = new Set(['cat', 'head', 'tail', 'nl', 'less', 'bat']);
const separator = /^[;&|()\n]+$/;
const redirection = /^\d?[<>]/;
const notAFile = /^(?:-|\+?\d+$|\/dev\/|\/tmp\/|~|$)|[$*?`{]/;

/** The files that a command plainly shows or writes. Codex has no tool for reading, and both agents edit this way too. */
export function filesInCommand(command: string): ShellFiles {
  const files: ShellFiles = { read: [], edited: [] };
  let folder = '.';
  for (const tokens of simpleCommands(command)) {
    const words = tokens.filter((token, at) => !redirection.test(token) && !redirection.test(tokens[at - 1] ?? ''));
    const [program = '', ...args] = words.map(unquote);
    const written = tokens.filter((_, at) => /^>>?$/.test(tokens[at - 1] ?? '')).map(unquote);
    const located = (paths: string[]): string[] =>
      paths.filter((path) => !notAFile.test(path)).map((path) => within(folder, path));
    files.edited.push(...located(program === 'tee' ? [...written, ...args] : written));
    if (viewers.has(program)) files.read.push(...located(args));
    if (program === 'sed') files[args.some(editsInPlace) ? 'edited' : 'read'].push(...located(sedFiles(args)));
    if (program === 'cd') folder = within(folder, args[0] ?? '.');
  }
  return files;
}

/** Up to the first here-document, whose lines are not commands. */
function simpleCommands(command: string): string[][] {
  const bodyStart = command.indexOf('\n', command.includes('<<') ? command.indexOf('<<') : command.length);
  const commands: string[][] = [[]];
  for (const token of shellTokens(bodyStart < 0 ? command : command.slice(0, bodyStart))) {
    if (separator.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  return commands;
}

function sedFiles(args: string[]): string[] {
  const operands = args.filter((arg, at) => arg !== '' && !arg.startsWith('-') && args[at - 1] !== '-e');
  return args.includes('-e') ? operands : operands.slice(1);
}

function editsInPlace(flag: string): boolean {
  return /^-[En]*i|^--in-place/.test(flag);
}

function within(folder: string, path: string): string {
  return path.startsWith('/') ? path : join(folder, path);
}
