import { z } from 'zod';
import type { AgentEvent } from '../event.js';

/** Reads one kind of record. Undefined: the record is of no use, or not of the expected shape. */
export type Rule<State = unknown> = (record: unknown, state: State) => AgentEvent[] | undefined;

export function rule<Schema extends z.ZodType, State = unknown>(
  schema: Schema,
  read: (record: z.output<Schema>, state: State) => AgentEvent[] | undefined,
): Rule<State> {
  return (record, state) => {
    const parsed = schema.safeParse(record);
    return parsed.success ? read(parsed.data, state) : undefined;
  };
}

/** Chooses a rule by the record's `type`. */
export function byType<State = unknown>(rules: Record<string, Rule<State>>): Rule<State> {
  const table = new Map<unknown, Rule<State>>(Object.entries(rules));
  return (record, state) => table.get(field(record, 'type'))?.(record, state);
}

/** Applies a rule to one field of the record. */
export function inside<State>(name: string, inner: Rule<State>): Rule<State> {
  return (record, state) => inner(field(record, name), state);
}

export function field(record: unknown, name: string): unknown {
  return typeof record === 'object' && record !== null ? Reflect.get(record, name) : undefined;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** A field that some versions leave out or fill differently, which must not cost the whole record. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** The texts in a content field, which is a string, a block or a list of blocks. Images have none. */
export function textsOf(content: unknown): string[] {
  return [content].flat().flatMap((block) => {
    const text = field(block, 'text') ?? block;
    return typeof text === 'string' ? [text] : [];
  });
}

export const contentText = z
  .unknown()
  .optional()
  .transform((content) => textsOf(content).join('\n'));
export const tokenCount = z.number().nonnegative().catch(0);
