import { z } from 'zod';
import type { Limit } from '../../../task/hold.js';
import type { Usage } from '../../event.js';
import { tokenCount } from '../../transcript/rules.js';

export const codexUsage = z
  .object({ input_tokens: z.number(), cached_input_tokens: tokenCount, output_tokens: tokenCount })
  .transform(
    (usage): Usage => ({
      kind: 'usage',
      inputTokens: usage.input_tokens,
      cachedTokens: usage.cached_input_tokens,
      outputTokens: usage.output_tokens,
    }),
  );

/** The stream gives a failure no code, and the rollout gives a spent quota the code of a usage limit. */
const causes: [Limit['cause'], RegExp][] = [
  ['quota', /^quota exceeded|insufficient_quota|exceeded your current quota|out of credits|spend cap|status:? 402\b/i],
  ['usage', /hit your usage limit|usage[ _]limit[ _](?:reached|exceeded)|rate[ _]limit[ _](?:reached|exceeded)/i],
  ['usage', /status(?:_code")?:? ?429\b/],
  ['outage', /status(?:_code")?:? ?(?:408|5\d\d)\b|"(?:server_overloaded|internal_server_error)"/],
  ['outage', /^Selected model is at capacity|^We.re currently experiencing high demand|error sending request/],
  ['outage', /^(?:Connection failed|stream disconnected|Error while reading the server response|request timed out)/],
  ['refresh', /refresh token was already used|^Failed to refresh token/],
  ['login', /status(?:_code")?:? ?401\b|"unauthorized"|refresh token|(?:log|sign) in again/i],
];

export function codexCause(message: string, code?: unknown): Limit['cause'] | undefined {
  const said = `${message} ${JSON.stringify(code ?? '')}`;
  return causes.find(([, pattern]) => pattern.test(said))?.[0];
}
