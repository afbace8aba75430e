import { posix } from 'node:path';
import { z } from 'zod';
import type { Check } from '../../config/settings.js';
import { listFiles, readFiles } from '../../git/files.js';
import type { GitPlace } from '../../git/git.js';
import { throughFilters } from '../../shell/script.js';
import { commandsOf, type ScriptCommand } from './commands.js';
import { programFile } from './tools.js';

/** A file's text in one commit. */
export type ReadFile = (path: string) => string | undefined;

export interface CheckCommand extends ScriptCommand {
  cwd: string;
  /** The files that led to it, outermost first, each with the name of the script or target in it. */
  via: { path: string; name?: string }[];
}

interface Script {
  path: string;
  name?: string;
  text: string;
  stops: boolean;
  cwd: string;
}

const deepest = 6;
const manifest = z.object({ scripts: z.record(z.string(), z.string()) });

/** The steps that a command comes down to, through package scripts, make targets and shell scripts. */
export function expandCommand(command: string, cwd: string, read: ReadFile): CheckCommand[] {
  return expand(commandsOf(throughFilters(command), true), { cwd, via: [], tolerated: false }, read);
}

/** Tells what a check's command comes down to in this commit. */
export async function commandReader(repo: GitPlace, commit: string): Promise<(check: Check) => CheckCommand[]> {
  const scripts = await readFiles(repo, commit, (await listFiles(repo, commit)).filter(mayHoldCommands));
  return ({ run, cwd = '.' }: Check): CheckCommand[] => expandCommand(run, cwd, (path) => scripts.get(path));
}

/** Files that may hold steps, so that they can be read ahead. */
export function mayHoldCommands(path: string): boolean {
  const isVendored = /(?:^|\/)(?:node_modules|vendor)\//.test(path);
  return !isVendored && /(?:^|\/)(?:package\.json|Makefile)$|\.(?:ba)?sh$/.test(path);
}

export function scriptsOf(packageJson: string | undefined): Record<string, string> {
  return manifest.safeParse(parseJson(packageJson)).data?.scripts ?? {};
}

export function parseJson(text: string | undefined): Record<string, unknown> | undefined {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text?.trimStart() ?? ''));
  } catch {
    return undefined;
  }
}

function expand(steps: ScriptCommand[], outer: Omit<CheckCommand, 'words'>, read: ReadFile): CheckCommand[] {
  let { cwd } = outer;
  return steps.flatMap(({ words, tolerated }) => {
    if (words[0] === 'cd' && /^[\w./-]+$/.test(words[1] ?? '')) cwd = posix.join(cwd, words[1] ?? '');
    const step = { words, cwd, via: outer.via, tolerated: tolerated || outer.tolerated };
    const scripts = step.via.length < deepest ? scriptsRunBy(words, cwd, read) : undefined;
    if (scripts === undefined) return [step];
    return scripts
      .filter(({ path, name }) => !step.via.some((earlier) => earlier.path === path && earlier.name === name))
      .flatMap(({ path, name, text, stops, cwd }) =>
        expand(commandsOf(text, stops), { ...step, cwd, via: [...step.via, { path, name }] }, read),
      );
  });
}

function scriptsRunBy(words: string[], cwd: string, read: ReadFile): Script[] | undefined {
  const [program = '', ...args] = words;
  if (/^(?:npm|pnpm|yarn|run-s|run-p|npm-run-all)$/.test(program)) return packageScripts(program, args, cwd, read);
  if (program === 'make') return makeRecipes(args, posix.join(cwd, 'Makefile'), read);
  const path = posix.join(cwd, programFile(words) ?? '');
  const text = read(path);
  const isShell = /\.(?:ba)?sh$/.test(path) || /^#!.*sh\b/.test(text ?? '');
  return text !== undefined && isShell ? [{ path, text, cwd, stops: args.includes('-e') }] : undefined;
}

function packageScripts(program: string, args: string[], from: string, read: ReadFile): Script[] | undefined {
  const prefix = args.findIndex((arg) => /^(?:--prefix|-C|--dir|--cwd|-w|--workspace)$/.test(arg));
  const cwd = posix.join(from, prefix === -1 ? '' : (args[prefix + 1] ?? ''));
  const path = posix.join(cwd, 'package.json');
  const scripts = scriptsOf(read(path));
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  const named = args
    .slice(0, split)
    .filter((arg, at) => !/^-|^run(?:-script)?$/.test(arg) && (prefix === -1 || at !== prefix + 1));
  const wanted = program.includes('run') ? named : named.slice(0, 1).map((name) => (name === 't' ? 'test' : name));
  const names = wanted.flatMap((name) =>
    Object.keys(scripts).filter((key) => (name.endsWith('*') ? key.startsWith(name.slice(0, -1)) : key === name)),
  );
  if (names.length === 0) return undefined;
  return names.flatMap((main) =>
    [`pre${main}`, main, `post${main}`].flatMap((name) => {
      const text = [scripts[name], ...(name === main ? args.slice(split + 1) : [])].join(' ');
      return Object.hasOwn(scripts, name) ? { path, name, cwd, stops: false, text } : [];
    }),
  );
}

function makeRecipes(args: string[], path: string, read: ReadFile): Script[] | undefined {
  const makefile = (read(path) ?? '').replaceAll('\r', '').replaceAll('\\\n', ' ');
  const variables = new Map([...makefile.matchAll(/^(\w+) *[:?]?= *(.*)$/gm)].map(([, name, value]) => [name, value]));
  const rules = [...makefile.matchAll(/^(\w[\w./-]*) *:(?!=)(.*)\n((?:\t.*\n?|#.*\n|\n)*)/gm)];
  const targets = args.filter((arg) => !/^-|=/.test(arg));
  const chosen = targets.length === 0 ? rules.slice(0, 1) : rules.filter(([, name = '']) => targets.includes(name));
  if (chosen.length === 0) return undefined;
  variables.set('MAKE', 'make');
  const asShell = (line: string): string =>
    line
      .replace(/^\t@?-(.*)/, '$1 || true')
      .replace(/^\t@/, '')
      .replace(/\$[({](\w+)[)}]/g, (whole, variable) => variables.get(variable) ?? whole);
  return chosen.flatMap(([, name, needs = '', recipe = '']) => {
    const lines = [needs.replace(/#.*/, '').replace(/\S.*/, 'make $&'), ...recipe.split('\n')];
    return lines.map((line) => ({ path, name, text: asShell(line), stops: false, cwd: posix.dirname(path) }));
  });
}
