import { posix } from 'node:path';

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
