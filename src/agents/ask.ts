import type { z } from 'zod';
import { totalUsage } from '../task/usage.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { type Call, type Run, run } from './run.js';

/**
 * Runs an agent for a value, and once more if it gives none: in the same session if its answer only did not fit and it
 * can resume, otherwise from the start. Usage and time are those of both calls. Throws if the context is aborted.
 *
 * With `schemaInPrompt`, the agent works without a schema, and only the second call holds it to one.
 */
export async function ask<T>(context: AttemptContext, call: Call<T> & { schema: z.ZodType<T> }): Promise<Run<T>> {
  const first = await run(context, call);
  context.signal.throwIfAborted();
  if (first.unfit === undefined && first.failure?.outcome !== 'crashed') return first;

  const second = await run(context, { ...call, ...correction(call, first) });
  context.signal.throwIfAborted();
  const usage = totalUsage([first.usage, second.usage]);
  return { ...second, usage, durationMs: first.durationMs + second.durationMs };
}

function correction({ prompt }: Call<unknown>, { unfit, session }: Run<unknown>): Partial<Call<never>> {
  // A provider that refuses a schema outright looks like a crash.
  if (unfit === undefined) return { schemaInPrompt: true };
  const request = `Your last answer could not be used, since ${unfit}. Give it again, as JSON that fits the schema.`;
  return session ? { prompt: request, resume: session, schemaInPrompt: false } : { prompt: `${prompt}\n\n${request}` };
}
