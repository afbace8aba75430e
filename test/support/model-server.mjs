import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** A loopback server that hands each request's JSON body to `answer`. */
export async function serveJson(answer) {
  const server = createServer(async (request, response) => {
    answer(request, await json(request).catch(() => undefined), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export function sendError(response, { status, headers, error = {} }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error }));
}

export function sendEvents(response, events, headers) {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

export function sendData(response, chunks) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(''));
}

/**
 * Plays a script to many sessions at once. `script(prompt, call)` gives the steps of one call, each of which answers
 * one request, and the last of which repeats:
 *
 *   { sh: 'command' }                  run a command
 *   { write: 'path', text: '…' }       add a file with the CLI's own edit tool
 *   { say: 'text' }                    the final answer
 *   { json: value }                    the same, in the way that the CLI asks for a schema
 *   { status: 429, error, headers }    an HTTP error
 *   { drop: true }                     close the connection
 *   { hang: true }                     never answer
 *
 * `call` is `{ role, schema, resumed }`, and is also in `calls`, with its `prompt`. `role` is `author` unless the
 * schema, or one in the prompt, has a key of the reviewer's or the planner's answer. A resumed call goes on with what
 * is left of its session's steps, if its script is a list.
 */
export function player(script) {
  const sessions = new Map();
  const [prompts, calls] = [[], []];
  const next = (id, { prompt, schema, turn }) => {
    const session = sessions.get(id);
    if (session?.turn !== turn) {
      const call = { role: session?.role ?? roleOf(schema, prompt), schema, resumed: session !== undefined };
      const steps = Array.isArray(script) ? (session?.steps ?? [...script]) : [...script(prompt, call)];
      sessions.set(id, { turn, role: call.role, steps });
      prompts.push(prompt);
      calls.push({ ...call, prompt });
    }
    const { steps } = sessions.get(id);
    return steps.length > 1 ? steps.shift() : steps[0];
  };
  return { prompts, calls, next };
}

/** Which call of its session a request belongs to, and that call's prompt, from all that the user's side has said. */
export function turnOf(texts, firstPrompt) {
  const later = texts.filter((text) => text.startsWith('swarm has one more question'));
  return { turn: later.length, prompt: later.at(-1) ?? firstPrompt };
}

function roleOf(schema, prompt) {
  const text = schema ? JSON.stringify(schema) : prompt;
  if (text.includes('"requirements":{"type"')) return 'reviewer';
  return text.includes('"tasks":{"type"') ? 'planner' : 'author';
}
