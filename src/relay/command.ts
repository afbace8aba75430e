import { join } from 'node:path';
import type { AgentEvent } from '../agents/event.js';
import type { SimpleCommand } from '../shell/parse.js';

export type CommandEvent = AgentEvent & { kind: 'command' };

/** A program that a command line runs for its own sake. */
export interface Program {
  /** Its words, without variables and redirections. */
  run: string;
  /** Empty where the line does not say. */
  folder: string;
  variables: string;
  /** The line cannot exit 0 unless this program did. */
  decidesExit: boolean;
}

export const failure = 'FAILED';

const prefix = /^(?:\w+=|env$|time$)/;
const preparation = /^(?:cd|set|export|source|\.|echo|printf|sleep|cat|sed|cp|mv|rm|mkdir|touch|chmod|git) /;
const search = /^(?:git grep|[ef]?grep|rg) /;
const viewers = new Set(['cat', 'head', 'tail', 'nl', 'less', 'bat']);
const notAFile = /^(?:-|\+?\d+$|\/dev\/|\/tmp\/|~|$)|[$*?`{]/;

/** Programs that only prepare another, or filter its output, are left out, unless the line does nothing else. */
export function programsOf(commands: SimpleCommand[]): Program[] {
  const hasPipefail = commands.some(({ words }) => words[0] === 'set' && words.includes('pipefail'));
  const passesOn = hasPipefail ? ['&&', '|'] : ['&&'];
  const lastBreak = commands.slice(0, -1).findLastIndex(({ next }) => !passesOn.includes(next));
  let folder = '';
  const all = commands.flatMap(({ words, assignments, before, background, negated }, at) => {
    if (words[0] === 'cd') folder = words[1]?.replace(/^\.\/|\/$/g, '') ?? '';
    const program = words.findIndex((word) => !prefix.test(word));
    if (before === '|' || program === -1) return [];
    const variables = [...assignments, ...words.slice(0, program)].join(' ');
    const decidesExit = at > lastBreak && before !== '||' && !background && !negated;
    return [{ run: words.slice(program).join(' '), folder, variables, decidesExit }];
  });
  const main = all.filter(({ run }) => !preparation.test(run));
  return main.length > 0 ? main : all;
}

/** The folder counts, since `npm test` in `api` says nothing about `npm test` in `web`. */
export function isSame(a: Program, b: Program): boolean {
  const agree = (one: string, other: string): boolean =>
    one === '' || other === '' || `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`);
  return a.run === b.run && agree(a.folder, b.folder) && agree(a.variables, b.variables);
}

/** How a command ended, as the relay shows it. */
export function resultOf({ exitCode, failed, meaning, output }: CommandEvent, programs: Program[]): string {
  if (exitCode === 0) return programs.every(({ decidesExit }) => decidesExit) ? 'ok' : 'last part ok';
  if (exitCode === null) return failed ? failure : (meaning?.toLowerCase() ?? 'no result');
  const onlySearches = programs.length > 0 && programs.every(({ run }) => search.test(run));
  return exitCode === 1 && output.trim() === '' && onlySearches ? 'no matches found' : `${failure}, exit ${exitCode}`;
}

/** The files that commands plainly show or write. Codex has no tool for reading, and both agents edit this way too. */
export function filesIn(commands: SimpleCommand[]): { read: string[]; edited: string[] } {
  const files = { read: [] as string[], edited: [] as string[] };
  let folder = '.';
  const located = (path: string): string => (path.startsWith('/') ? path : join(folder, path));
  const add = (list: string[], paths: string[]): void => {
    for (const path of paths) if (!notAFile.test(path)) list.push(located(path));
  };
  for (const { words, redirects } of commands) {
    const [program = '', ...args] = words;
    const written = redirects.flatMap(({ operator, target }) => (/^>>?$/.test(operator) ? target : []));
    add(files.edited, program === 'tee' ? [...written, ...args] : written);
    if (viewers.has(program)) add(files.read, args);
    const inPlace = args.some((flag) => /^-[En]*i|^--in-place/.test(flag));
    if (program === 'sed') add(inPlace ? files.edited : files.read, sedFiles(args));
    if (program === 'cd') folder = located(args[0] ?? '.');
  }
  return files;
}

function sedFiles(args: string[]): string[] {
  const operands = args.filter((arg, at) => arg !== '' && !arg.startsWith('-') && args[at - 1] !== '-e');
  return args.includes('-e') ? operands : operands.slice(1);
}
