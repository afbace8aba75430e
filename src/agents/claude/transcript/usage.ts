import { z } from 'zod';
import type { Usage } from '../../event.js';
import { tokenCount } from '../../transcript/rules.js';

const counts = ['inputTokens', 'cachedTokens', 'outputTokens'] as const;
const none: Usage = { kind: 'usage', inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
const messagesRemembered = 100;

/** Anthropic counts the cached tokens apart from the other input. */
function usageOf(fresh: number, written: number, cached: number, outputTokens: number): Usage {
  return { kind: 'usage', inputTokens: fresh + written + cached, cachedTokens: cached, outputTokens };
}

export const messageUsage = z
  .object({
    input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    output_tokens: tokenCount,
  })
  .transform((it) =>
    usageOf(it.input_tokens, it.cache_creation_input_tokens, it.cache_read_input_tokens, it.output_tokens),
  );

const oneModel = z
  .object({
    inputTokens: tokenCount,
    cacheCreationInputTokens: tokenCount,
    cacheReadInputTokens: tokenCount,
    outputTokens: tokenCount,
  })
  .transform((it) => usageOf(it.inputTokens, it.cacheCreationInputTokens, it.cacheReadInputTokens, it.outputTokens));

export const modelUsage = z
  .record(z.string(), oneModel)
  .transform((models) => Object.values(models).reduce((sum, usage) => add(sum, usage), none));

/** Adds up messages until the CLI gives its own total, which a killed run never does. */
export class UsageMeter {
  private total = none;
  private readonly counted = new Map<string, Usage>();

  /** Every block of a message repeats its usage, and a later block may raise it. */
  count(id: string, usage: Usage): Usage[] {
    const before = this.total;
    this.total = add(add(before, this.counted.get(id) ?? none, -1), usage);
    this.counted.set(id, usage);
    const [oldest = id] = this.counted.keys();
    if (this.counted.size > messagesRemembered) this.counted.delete(oldest);
    return counts.some((name) => this.total[name] !== before[name]) ? [this.total] : [];
  }

  settle(total: Usage | undefined, costUsd: number | undefined): Usage {
    this.total = { ...(total ?? this.total), ...(costUsd !== undefined && { costUsd }) };
    return this.total;
  }
}

function add(base: Usage, usage: Usage, sign = 1): Usage {
  const sum = { ...base };
  for (const name of counts) sum[name] += sign * usage[name];
  return sum;
}
