import { createReadStream } from 'node:fs';
import type { AgentEvent } from '../event.js';
import { Json } from '../json.js';
import { lines } from './lines.js';

/** Turns the records of one file into events, in order. */
export interface RecordReader {
  /** `at` is the time of the latest record that gave one. Undefined: the record is of no use. */
  read(record: Json, at: number): AgentEvent[] | undefined;
  /** What was still open when the file ended. */
  finish(): AgentEvent[];
}

/** Filled in as a file is read. */
export class Tally {
  lines = 0;
  /** Lines of an unknown kind, or of one that holds no event. */
  skipped = 0;
  /** Lines that are not JSON. A session that is running, or was killed, may end in one. */
  malformed = 0;
  lastAt?: number;
}

export async function* readSessionFile(
  file: string,
  reader: RecordReader,
  { tally = new Tally(), maxBytes }: { tally?: Tally; maxBytes?: number } = {},
): AsyncIterable<AgentEvent> {
  for await (const line of lines(createReadStream(file, { end: maxBytes }))) {
    if (line.trim() === '') continue;
    tally.lines++;
    const record = Json.parse(line);
    tally.lastAt = Date.parse(record.text('timestamp') ?? '') || tally.lastAt;
    const events = reader.read(record, tally.lastAt ?? Date.now());
    if (events) yield* events;
    else tally[record.value === undefined ? 'malformed' : 'skipped']++;
  }
  yield* reader.finish();
}

/** Both CLIs name their own tags with `_` or `-`, which tells them from HTML that a person pasted. */
const openingTag = /^<([a-z]+(?:[_-][a-z]+)+)(?: [^<>]*)?>/;

/** A user message without the tagged blocks that a CLI put before the person's words, or in place of them. */
export function withoutInjectedBlocks(message: string): string {
  let text = message.trim();
  for (let tag = openingTag.exec(text); tag; tag = openingTag.exec(text)) {
    const closing = `</${tag[1]}>`;
    const end = text.indexOf(closing);
    if (end < 0) break;
    text = text.slice(end + closing.length).trimStart();
  }
  return text;
}

/** The steps of a to-do list that are not completed. `key` names the field that has a step's text. */
export function todosIn(steps: Json[], key: string): AgentEvent {
  const open = steps.filter((step) => step.get('status') !== 'completed' && !step.get('completed'));
  return { kind: 'todos', open: open.flatMap((step) => step.text(key) || []) };
}
