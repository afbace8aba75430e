import { z } from 'zod';
import type { AgentEvent } from '../event.js';
import { field, maybe, parseJson, tokenCount } from '../transcript/rules.js';

const [text, texts] = [z.string(), z.array(z.string())];
const kind = <Kind extends string, Shape extends z.ZodRawShape>(
  name: Kind,
  shape: Shape,
): z.ZodObject<Shape & { kind: z.ZodLiteral<Kind> }> => z.object({ ...shape, kind: z.literal(name) });

/** The client shares its sandbox with the agent's commands, so its lines are checked like any agent's. */
const event = z.discriminatedUnion('kind', [
  kind('session', { id: text }),
  kind('message', { text }),
  kind('command', { command: text, exitCode: z.number().nullable(), output: text }),
  kind('edit', { paths: texts }),
  kind('read', { paths: texts }),
  kind('todos', { open: texts }),
  kind('error', { message: text, outage: maybe(z.literal(true)) }),
  kind('usage', {
    inputTokens: tokenCount,
    cachedTokens: tokenCount,
    outputTokens: tokenCount,
    costUsd: maybe(z.number().nonnegative()),
  }),
  kind('limit', {
    cause: z.enum(['usage', 'outage', 'refresh', 'quota', 'login']),
    message: text,
    resetsAt: maybe(z.number()),
  }),
  kind('end', { failure: text.optional() }),
]);

/** The event in one line that swarm's client printed. */
export function clientEvents(line: string): AgentEvent[] {
  const { data } = event.safeParse(parseJson(line));
  return data ? [data] : [];
}

/** Says after each line whether a command is running. */
export function clientWorking(): (line: string) => boolean {
  let running = false;
  return (line) => {
    const json = parseJson(line);
    if (field(json, 'kind') === 'alive') running = field(json, 'running') === true;
    return running;
  };
}
