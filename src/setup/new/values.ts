import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { refuse } from '../../config/bad-input.js';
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
  if (given.each.length > 0 && Object.hasOwn(given.set, 'file'))
    refuse(undefined, '--each and --set both give the file', 'Keep one');
  const problems = mismatches(template, given);
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  const set = new Map(Object.entries(given.set));
  if (given.set.file !== undefined) set.set('file', fromRoot(given.set.file, given));
  return given.each.length === 0 ? [set] : (await matchingFiles(given)).map((file) => new Map(set).set('file', file));
}

function mismatches(template: string, { set, each }: Given): Problem[] {
  const { required, optional } = placeholdersIn(template);
  const known = [...required, ...optional];
  const names = [...Object.keys(set), ...(each.length > 0 ? ['file'] : [])];
  const unknown = names.filter((name) => !known.includes(isPath(name) ? 'file' : name));
  const isGiven = (name: string): boolean =>
    Object.hasOwn(set, name) ? set[name]?.trim() !== '' : names.includes(name);
  const problems: Problem[] = unknown.map((name) => ({
    message: `The template has no {{${name}}}`,
    hint: known.length > 0 ? suggest(name, known) : 'It takes no values',
  }));
  for (const name of required.filter((name) => !isGiven(name))) {
    const hint = `Add --set ${name}=…${name === 'file' ? ' or --each GLOB' : ''}`;
    problems.push({ message: `The template needs a value for {{${name}}}`, hint });
  }
  return problems;
}

async function matchingFiles(given: Given): Promise<string[]> {
  const { each, root } = given;
  const patterns = each.map((glob) => glob.replace(/^(!?)(.*)/s, (_, not, path) => not + fromRoot(path, given)));
  const listed = fields(await git({ cwd: root }, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const files = [...new Set(listed)].filter(pathMatcher(patterns)).filter((file) => existsSync(join(root, file)));
  if (files.length > 0) return files.sort();
  const hint = 'Ignored files do not count, and * stops at one folder: src/**/*.ts goes deeper';
  throw new SwarmError('input', { message: `No file matches ${each.join(' ')}`, hint });
}

function fromRoot(path: string, { cwd, root }: Given): string {
  const inside = repositoryPath(locate(path, cwd), root);
  return inside ?? refuse(undefined, `${path} is outside the repository`, `Name a path in ${root}`);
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
