import type { Limit } from '../../../task/hold.js';

const codes = new Map<unknown, Limit['cause']>([
  ['rate_limit', 'usage'],
  [429, 'usage'],
  ['billing_error', 'quota'],
  [402, 'quota'],
  ['authentication_failed', 'login'],
  [401, 'login'],
  ['server_error', 'outage'],
  ['overloaded', 'outage'],
  ...[408, 500, 502, 503, 504, 529].map((status) => [status, 'outage'] as const),
]);

/** For the versions that give an API error no code. */
const wordings: [Limit['cause'], RegExp][] = [
  ['quota', /^Credit balance is too low/],
  ['usage', /^API Error: 429\b|^[\w -]{0,30}limit reached|^You.ve hit your [\w -]{0,20}limit/],
  ['login', /^API Error: 401\b|^Invalid API key|Please run \/login/],
  ['outage', /^API Error: (?:408\b|5\d\d\b|Repeated 529|Connection error|Unable to connect|Request timed out)/],
];

/** `message` must be the CLI's own error text, never the model's. */
export function claudeCause(message: string, ...given: unknown[]): Limit['cause'] | undefined {
  // Its code is that of a lapsed login or of an outage, depending on the version.
  if (/another Claude Code process is refreshing/.test(message)) return 'refresh';
  const coded = given.map((code) => codes.get(code)).find(Boolean);
  return coded ?? wordings.find(([, pattern]) => pattern.test(message))?.[0];
}
