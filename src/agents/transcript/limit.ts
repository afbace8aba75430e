import type { Limit } from '../../task/hold.js';
import type { AgentEvent } from '../event.js';
import { parseResetTime } from './reset-time.js';

export interface Failure {
  message: string;
  cause?: Limit['cause'];
  /** From a structured field, which is exact where the message is not. */
  resetsAt?: number;
  at: number;
}

/** How a failed turn ends. */
export function failureEvents({ message, cause, at, resetsAt }: Failure): AgentEvent[] {
  const end: AgentEvent = { kind: 'end', failure: message };
  if (cause === undefined) return [end];
  const time = cause === 'usage' ? (resetsAt ?? parseResetTime(message, at)) : undefined;
  return [{ kind: 'limit', cause, message, ...(time !== undefined && { resetsAt: time }) }, end];
}
