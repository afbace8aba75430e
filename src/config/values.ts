import { isAbsolute, resolve } from 'node:path';
import { z } from 'zod';
import { failFast } from '../shell/script.js';
import { parseDuration } from './duration.js';
import { expandHome, repositoryPath } from './repository-path.js';
import { suggest } from './suggest.js';
import { complaint, expected } from './yaml/validate.js';

const DAY_MS = 24 * 60 * 60 * 1000;
// `true` and `false` are real commands. These are not, or never end.
const NOT_A_COMMAND = /^(?:yes|no|on|off|none|-?[\d.]+|)$/i;

/** A scalar that `read` turns into a value, or refuses with `undefined`. */
export function scalar<T>(what: string, example: string, read: (text: string) => T | undefined): z.ZodType<T> {
  const message = expected(what, example);
  const text = z.string({ error: message });
  const value = text.transform((input, context) => read(input.trim()) ?? addIssue(context, input, message));
  return writtenAs(value, () => ({ type: ['string', 'number'] }));
}

/** Any scalar, as it was typed. */
export function anyScalar(what: string, example: string): z.ZodType<string> {
  return writtenAs(z.string({ error: expected(what, example) }), () => ({ type: ['string', 'number', 'boolean'] }));
}

export function matching(pattern: RegExp, what: string, example: string): z.ZodType<string> {
  return scalar(what, example, (text) => (pattern.test(text) ? text : undefined));
}

export function integer(min: number, max: number, example: string): z.ZodType<number> {
  const whole = scalar(`a whole number from ${min} to ${max}`, example, (text) => {
    const digits = text.normalize('NFKC').replace('−', '-');
    const value = /^[+-]?\d+(?:\.0+)?$/.test(digits) ? Number(digits) : Number.NaN;
    return value >= min && value <= max ? value : undefined;
  });
  return writtenAs(whole, () => ({ type: 'integer', minimum: min, maximum: max }));
}

/** `more` are further words, with what each stands for. */
export function flag<More = never>(example: string, more: Record<string, More> = {}): z.ZodType<boolean | More> {
  const words = { yes: true, no: false, on: true, off: false, ...more };
  const meanings = new Map<string, boolean | More>(Object.entries({ true: true, false: false, ...words }));
  const what = ['true', 'false', ...Object.keys(more)].join(', ').replace(/, (?=\w+$)/, ' or ');
  const word = scalar(what, example, (text) => meanings.get(text.toLowerCase()));
  return writtenAs(word, () => ({ anyOf: [{ type: 'boolean' }, { enum: Object.keys(words) }] }));
}

export function duration(example = 'timeout: 30m', mostDays = 7): z.ZodType<number> {
  const what = `a duration above zero and up to ${mostDays} days`;
  return scalar(what, `${example} (or 90s, 2h; a bare number is seconds)`, (text) => {
    const milliseconds = parseDuration(text) ?? 0;
    return milliseconds > 0 && milliseconds <= mostDays * DAY_MS ? milliseconds : undefined;
  });
}

export function command(example: string): z.ZodType<string> {
  const script = scalar('a shell command', example, (text) =>
    NOT_A_COMMAND.test(failFast(text)) ? undefined : failFast(text),
  );
  return writtenAs(script, () => ({ type: ['string', 'boolean'] }));
}

export function oneOf<Name extends string>(names: readonly Name[], example: string, advice = ''): z.ZodType<Name> {
  const known = matching(/./, 'a name', example).transform(
    (input, context) =>
      names.find((name) => name === input) ??
      names.find((name) => name.toLowerCase() === input.normalize('NFKC').toLowerCase().replace(/[ _]/g, '-')) ??
      addIssue(context, input, complaint(`has the unknown value "${input}"`, suggest(input, names) + advice)),
  );
  return writtenAs(known, () => ({ enum: [...names] }));
}

export function insidePath(root: string, example: string): z.ZodType<string> {
  return matching(/^(?!(?:true|false)$)[^\n]+$/i, 'a path or glob', example).transform((input, context) => {
    const negation = /^!(?!\()/.test(input) ? '!' : '';
    const path = repositoryPath(input.slice(negation.length), root);
    if (path !== undefined) return negation + path;
    const hint = `Write it relative to ${root}, as in ${example}`;
    return addIssue(context, input, complaint(`leads outside the repository: ${input}`, hint));
  });
}

export function absolutePath(example: string): z.ZodType<string> {
  return scalar('an absolute or ~/ path', example, (text) =>
    isAbsolute(expandHome(text)) ? resolve(expandHome(text)) : undefined,
  );
}

/** A list, or one item that stands for a list of one. */
export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const items = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
  return writtenAs(items, () => ({ anyOf: [{ type: 'array', items: jsonForm(item) }, jsonForm(item)] }));
}

/** Also takes `a, b` without brackets, which would otherwise be one name that matches nothing. */
export function commaList<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const split = (text: string): string[] => text.split(/[,、，\n](?![^{]*\})/).filter((part) => part.trim() !== '');
  return z.preprocess((value) => (typeof value === 'string' && value.trim() !== '' ? split(value) : value), list(item));
}

/** Picks the schema by the value's form, where a union would report the failures of both. */
export function scalarOrMapping<Value>(ifScalar: z.ZodType<Value>, ifMapping: z.ZodType<Value>): z.ZodType<Value> {
  const either = z.unknown().transform((input, context) => {
    const isMapping = typeof input === 'object' && input !== null && !Array.isArray(input);
    const result = (isMapping ? ifMapping : ifScalar).safeParse(input, { reportInput: true });
    if (result.success) return result.data;
    context.issues.push(...(result.error.issues as z.core.$ZodRawIssue[]));
    return z.NEVER;
  });
  return writtenAs(either, () => ({ anyOf: [jsonForm(ifScalar), jsonForm(ifMapping)] }));
}

function addIssue(context: z.core.$RefinementCtx, input: string, message: string): never {
  context.issues.push({ code: 'custom', input, message });
  return z.NEVER;
}

/** What people write for a setting, in JSON Schema. A function, so that reading settings does not pay for it. */
type Form = () => z.core.JSONSchema.BaseSchema;

const forms = new WeakMap<object, Form>();

/** Gives a schema the form that an editor checks. swarm reads every scalar as a string, and an editor does not. */
export function writtenAs<Schema extends z.ZodType>(schema: Schema, form: Form): Schema {
  forms.set(schema, form);
  return schema;
}

export function jsonForm(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...form } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      const written = forms.get(zodSchema);
      if (written === undefined) return;
      for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
      Object.assign(jsonSchema, written());
    },
  });
  return form;
}
