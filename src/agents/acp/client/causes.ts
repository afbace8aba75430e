import type { Limit } from '../../../task/hold.js';
import { type Causes, causeAmong } from '../../transcript/limit.js';

/** A provider's refusal. */
export interface Refusal {
  message: string;
  /** HTTP's, or the protocol's code. */
  status?: number;
  resetsAt?: number;
  /** From the stderr of an agent that died. It is only shown: a stack trace may name a limit without being one. */
  lastError?: string;
  /** Where neither the status nor the message tells. */
  otherwise?: Limit['cause'];
}

const authRequired = -32_000;

/** These go before the status: a spent quota comes as 429 or 400, a wrong key as 400, and a lost network as a login that failed. */
const despiteStatus: Causes = [
  ['quota', /insufficient[_ ](?:quota|credits|balance|funds)/i],
  ['quota', /credit balance is too low|quota exceeded\. check your plan/i],
  ['outage', /fetch failed|cannot connect to API|\b(?:ECONN[A-Z]+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)\b/i],
  ['login', /API[_ ]key (?:not valid|expired)|API_KEY_INVALID/i],
  ['login', /invalid_(?:grant|token)|no refresh token|token refresh failed/i],
];

const withoutStatus: Causes = [
  ['usage', /rate[ _-]?limit|usage[ _]limit|too many requests|quota|RESOURCE_EXHAUSTED/i],
  ['outage', /overloaded|service unavailable/i],
];

export function causeOf({ message, status = 0, otherwise }: Refusal): Limit['cause'] | undefined {
  const told = causeAmong(despiteStatus, message);
  if (told) return told;
  if (status === 401 || status === authRequired) return 'login';
  if (status === 402) return 'quota';
  if (status === 429) return 'usage';
  // Gemini CLI gives 500 to any error of its own, and passes on a provider's as the JSON that it got.
  if (status === 408 || status > 500 || (status === 500 && /\b500\b|internal/i.test(message))) return 'outage';
  return status > 0 ? undefined : (causeAmong(withoutStatus, message) ?? otherwise);
}
