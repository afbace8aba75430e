import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathMatcher } from '../../config/path-patterns.js';
import { repositoryPath } from '../../config/repository-path.js';
import { suggest } from '../../config/suggest.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import { fields, git } from '../../git/git.js';
import { locate } from '../../sources/files/find-files.js';

export interface Given {
  set: Record<string, string>;
  each: string[];
  cwd: string;
  root: string;
}

/** The values of each task to write. `file` is relative to the repository's root, as everything in a task is. */
export async function valuesFor(template: string, given: Given): Promise<Values[]> {
  const problems = mismatches(template, given);
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  const set = Object.entries(given.set).map(
    ([name, value]) => [name, name === 'file' ? fromRoot(value, given) : value] as const,
  );
  if (given.each.length === 0) return [new Map(set)];
  return (await matchingFiles(given)).map((file) => new Map([...set, ['file', file]]));
}

function mismatches(template: string, { set, each }: Given): Problem[] {
  const { required, optional } = placeholdersIn(template);
  const known = [...required, ...optional];
  const names = [...Object.keys(set), ...(each.length > 0 ? ['file'] : [])];
  const unknown = names.filter((name) => !known.includes(isPath(name) ? 'file' : name));
  const isGiven = (name: string): boolean =>
    Object.hasOwn(set, name) ? set[name]?.trim() !== '' : names.includes(name);
  const clash = each.length > 0 && Object.hasOwn(set, 'file');
  return [
    ...(clash ? [{ message: '--each and --set both give the file', hint: 'Keep one' }] : []),
    ...unknown.map((name) => ({
      message: `The template has no {{${name}}}`,
      hint: known.length > 0 ? suggest(name, known) : 'It takes no values',
    })),
    ...required
      .filter((name) => !isGiven(name))
      .map((name) => ({
        message: `The template needs a value for {{${name}}}`,
        hint: `Add --set ${name}=…${name === 'file' ? ' or --each GLOB' : ''}`,
      })),
  ];
}

async function matchingFiles(given: Given): Promise<string[]> {
  const { each, root } = given;
  const patterns = each.map((glob) =>
    glob.startsWith('!') ? `!${fromRoot(glob.slice(1), given)}` : fromRoot(glob, given),
  );
  const listed = fields(await git({ cwd: root }, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const files = [...new Set(listed)].filter(pathMatcher(patterns)).filter((file) => existsSync(join(root, file)));
  if (files.length > 0) return files.sort();
  const hint = 'Ignored files do not count, and * stops at one folder: src/**/*.ts goes deeper';
  throw new SwarmError('input', { message: `No file matches ${each.join(' ')}`, hint });
}

function fromRoot(path: string, { cwd, root }: Given): string {
  const inside = repositoryPath(locate(path, cwd), root);
  if (inside !== undefined) return inside;
  throw new SwarmError('input', { message: `${path} is outside the repository`, hint: `Name a path in ${root}` });
}

/** `{{name}}` or `{{name|default}}`. A backslash in front keeps it as text. */
export const PLACEHOLDER = /(\\?)\{\{ *([\p{L}_][\p{L}\p{N}_-]*) *(?:\|([^{}\n]*))?\}\}/gu;

export type Values = ReadonlyMap<string, string>;

/** The values that follow from `file`. */
const OF_FILE = new Map<string, (file: string) => string>([
  ['dir', (file) => posix.dirname(file)],
  ['stem', (file) => posix.parse(file).name],
]);

/** The values that a template asks for. */
export function placeholdersIn(template: string): { required: string[]; optional: string[] } {
  const [required, optional] = [new Set<string>(), new Set<string>()];
  for (const [, escaped, name = '', fallback] of template.matchAll(PLACEHOLDER)) {
    if (!escaped) (fallback === undefined ? required : optional).add(isPath(name) ? 'file' : name);
  }
  return { required: [...required], optional: [...optional].filter((name) => !required.has(name)) };
}

export function valueNamed(name: string, values: Values): string | undefined {
  const file = values.get('file');
  return values.get(name) ?? (file === undefined ? undefined : OF_FILE.get(name)?.(file));
}

export function isPath(name: string): boolean {
  return name === 'file' || OF_FILE.has(name);
}
