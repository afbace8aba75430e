import { z } from 'zod';

const [text, texts, count] = [z.string(), z.array(z.string()), z.number().nonnegative()];
const mark = z.literal(true).optional();

/** What happened in an agent's session. The verifier and the relay see only these, never a native line. */
export const agentEvent = z.discriminatedUnion('kind', [
  // `subagent`: another session started this one, and no person did.
  z.object({ kind: z.literal('session'), id: text, cwd: text.optional(), subagent: mark }),
  z.object({ kind: z.literal('user'), text }),
  // `commentary`: the agent marks it as a note on its progress, which is never its answer.
  z.object({ kind: z.literal('message'), text, commentary: mark }),
  // For the idle timeout: whether one of the agent's commands is running.
  z.object({ kind: z.literal('working'), running: z.boolean() }),
  z.object({
    kind: z.literal('command'),
    command: text,
    /** Null when the command never ended, or the log does not say. */
    exitCode: z.number().nullable(),
    output: text,
    /** The log says that it failed, but not with which code. */
    failed: mark,
    /** What the log says that the code stands for, such as "No matches found". */
    meaning: text.optional(),
  }),
  z.object({ kind: z.literal('edit'), paths: texts }),
  z.object({ kind: z.literal('read'), paths: texts }),
  // What is still open on the agent's own list. Each replaces the one before.
  z.object({ kind: z.literal('todos'), open: texts }),
  z.object({ kind: z.literal('denied'), tool: text, input: text }),
  // `outage`: the provider is overloaded or out of reach, and the CLI is trying again.
  z.object({ kind: z.literal('error'), message: text, outage: mark }),
  // The session's total so far, so the last one counts.
  z.object({
    kind: z.literal('usage'),
    inputTokens: count,
    cachedTokens: count,
    outputTokens: count,
    costUsd: count.optional(),
  }),
  z.object({
    kind: z.literal('limit'),
    cause: z.enum(['usage', 'outage', 'refresh', 'quota', 'login']),
    message: text,
    resetsAt: z.number().optional(),
  }),
  // The turn's last word. Only this says that a run failed: `error` events occur in good runs too.
  // `unanswered`: the CLI stopped asking the model for an answer that fits the schema, which is no failure of the CLI.
  z.object({ kind: z.literal('end'), failure: text.optional(), unanswered: mark }),
]);

export type AgentEvent = z.output<typeof agentEvent>;
