import type { LogLine } from '../commands/logs.js';

/** How much of a log's end the page shows. */
export const keptLines = 3000;

/** Sent once a second to each open page. */
export interface Pulse {
  /** Whether a task has changed, or a worker has come or gone, since the last one. */
  changed: boolean;
  /** Only while Redis does not answer: a command to try. */
  remedy?: string;
}

export interface LogBatch {
  lines: Pick<LogLine, 'source' | 'text'>[];
  /** How many lines the log has had so far, sent or not. */
  total: number;
  /** In the last batch. */
  end?: { error: string | null };
}
