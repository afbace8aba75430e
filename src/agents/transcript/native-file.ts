import { createReadStream } from 'node:fs';
import type { AgentEvent } from '../event.js';
import { lines } from './lines.js';
import { field, parseJson } from './rules.js';

/** Turns the records of one file into events, in order. */
export interface RecordReader {
  /** `at` is the time of the latest record that gave one. */
  read(record: unknown, at: number): AgentEvent[] | undefined;
  /** What was still open when the file ended. */
  finish(): AgentEvent[];
}

/** Filled in as a file is read. */
export interface Tally {
  lines: number;
  /** Lines of an unknown kind, or of one that holds no event. */
  skipped: number;
  /** Lines that are not JSON. A session that is running, or was killed, may end in one. */
  malformed: number;
  lastAt?: number;
}

export interface ReadOptions {
  tally?: Tally;
  /** Stop after this many bytes. */
  maxBytes?: number;
}

export function emptyTally(): Tally {
  return { lines: 0, skipped: 0, malformed: 0 };
}

export async function* readNativeFile(
  file: string,
  reader: RecordReader,
  { tally = emptyTally(), maxBytes }: ReadOptions = {},
): AsyncIterable<AgentEvent> {
  for await (const line of lines(createReadStream(file, { end: maxBytes }))) {
    if (line.trim() === '') continue;
    tally.lines++;
    const record = parseJson(line);
    const timestamp = field(record, 'timestamp');
    if (typeof timestamp === 'string') tally.lastAt = Date.parse(timestamp) || tally.lastAt;
    const events = reader.read(record, tally.lastAt ?? Date.now());
    if (events) yield* events;
    else tally[record === undefined ? 'malformed' : 'skipped']++;
  }
  yield* reader.finish();
}
