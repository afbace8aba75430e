import { once } from 'node:events';
import { Hono } from 'hono';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { type LogLine, type LogsOptions, logs } from '../commands/logs.js';
import { messageOf } from '../error/swarm-error.js';
import { clipLine } from './file-diffs.js';
import { keptLines, type LogBatch, type Pulse } from './messages.js';
import { optionsOf, type Session } from './session.js';
import { attemptParams } from './views.js';

const batchMs = 200;

/** The requests that stay open, as server-sent events. */
export function streamRoutes(session: Session): Hono {
  return new Hono()
    .get('/changes', (context) => streamSSE(context, (stream) => sendPulses(session, stream)))
    .get('/tasks/:id/attempts/:attempt/log', (context) => {
      const { id, attempt } = attemptParams.parse(context.req.param());
      return streamSSE(context, (stream) => sendLog({ ...optionsOf(session), tasks: [id], attempt }, stream));
    });
}

async function sendPulses(session: Session, stream: SSEStreamingApi): Promise<void> {
  const { health } = session;
  let [changed, workers] = [false, health.workers()];
  const pulse = async (): Promise<void> => {
    const remedy = health.hasRedis() ? undefined : await health.remedy();
    send<Pulse>(stream, { changed: changed || workers !== health.workers(), remedy });
    [changed, workers] = [false, health.workers()];
  };
  // A busy night is one pulse a second, however many tasks change in it.
  const stopListening = session.changes.listen((id) => {
    if (id === undefined) pulse();
    else changed = true;
  });
  pulse();
  await once(closing(stream), 'abort');
  stopListening();
}

async function sendLog(options: Omit<LogsOptions, 'onLine'>, stream: SSEStreamingApi): Promise<void> {
  let [waiting, total]: [LogLine[], number] = [[], 0];
  const onLine = (line: LogLine): void => {
    total += 1;
    if (waiting.push(line) > 2 * keptLines) waiting = waiting.slice(-keptLines);
  };
  const flush = (end?: LogBatch['end']): Promise<void> => {
    const lines = waiting.slice(-keptLines).map(({ source, text }) => ({ source, text: clipLine(text) }));
    waiting = [];
    return send<LogBatch>(stream, { lines, total, end });
  };
  const timer = setInterval(() => waiting.length > 0 && flush(), batchMs);
  const error = await logs({ ...options, onLine, follow: true, signal: closing(stream) }).then(() => null, messageOf);
  clearInterval(timer);
  await flush({ error });
}

function send<Message>(stream: SSEStreamingApi, message: Message): Promise<void> {
  return stream.writeSSE({ data: JSON.stringify(message) });
}

function closing(stream: SSEStreamingApi): AbortSignal {
  const controller = new AbortController();
  stream.onAbort(() => controller.abort());
  return controller.signal;
}
