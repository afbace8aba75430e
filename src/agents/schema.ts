import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import type { Redact } from '../redact/redact.js';
import { isJson, redactJson } from '../redact/redact-json.js';

/**
 * Draft 7, since Claude Code refuses a later one. `strict` is OpenAI's form, in which every key is required, no other
 * is allowed, and none has a default.
 */
export function jsonSchema(schema: z.ZodType, form: 'strict' | 'lenient'): string {
  const io = form === 'strict' ? 'output' : 'input';
  const override = ({ jsonSchema }: { jsonSchema: { default?: unknown } }): void => void delete jsonSchema.default;
  return JSON.stringify(z.toJSONSchema(schema, { target: 'draft-7', io, override }));
}

export function withSchema(prompt: string, schema: z.ZodType): string {
  const request = 'End your answer with one JSON object that fits this JSON Schema, bare or in a code fence:';
  return `${prompt.trimEnd()}\n\n${request}\n\n${jsonSchema(schema, 'lenient')}\n`;
}

/** The answer's JSON, redacted, if it fits. Otherwise why not, in words that the agent can act on. */
export function readValue<T>(answer: string, schema: z.ZodType<T>, redact: Redact): { value: T } | { unfit: string } {
  const text = stripVTControlCharacters(answer).replace(/\r\n?/g, '\n').trim();
  const json = candidates(text).find(isJson);
  if (json === undefined) return { unfit: text ? 'it holds no JSON' : 'it is empty' };
  const parsed = schema.safeParse(JSON.parse(redactJson(json, redact)));
  if (parsed.success) return { value: parsed.data };
  const faults = parsed.error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.') || 'root'}: ${message}`);
  return { unfit: `it does not fit the schema (${faults.join('; ')})` };
}

/** The whole text; its last object, since many a CLI prints progress first and a tally last; and its last code fence. */
function candidates(text: string): string[] {
  const lines = text.split('\n');
  const [open, close] = lines.flatMap((line, at) => (/^\s*(?:```|~~~)/.test(line) ? at : [])).slice(-2);
  // What another object follows was a draft or a quotation, even if that object cannot be read.
  const ifLast = (json: string, rest: string): string => (/\{\s*["']/.test(rest) ? '' : json);
  const end = text.lastIndexOf('}') + 1;
  const bare = ifLast(text.slice(text.lastIndexOf('\n{') + 1, end), text.slice(end));
  if (open === undefined || close === undefined) return [text, bare];
  return [text, bare, ifLast(lines.slice(open + 1, close).join('\n'), lines.slice(close).join('\n'))];
}
