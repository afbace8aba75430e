import { createReadStream, existsSync } from 'node:fs';
import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentChoice, Settings } from '../config/settings.js';
import { readTail } from '../process/read-part.js';
import { priced, totalUsage, type Usage } from '../task/usage.js';
import type { Role } from './agent.js';
import { agentFor } from './agents.js';
import type { AgentEvent } from './event.js';
import { Json } from './json.js';
import { lines } from './transcript/lines.js';
import { readSessionFile } from './transcript/session-file.js';

const lastWordsBytes = 4000;

/** Lists the calls whose logs are in the same folder, one a line. */
export const callsFile = 'calls.jsonl';

/** How each later prompt of a session begins. The CLI's own record has all of them, and this tells them apart. */
export const followUpOpening = 'swarm has one more question, and nobody else will read your answer.';

/** One start of an agent's program. */
export interface LoggedCall {
  /** Its output is in `NAME.log`, and its errors are in `NAME.err.log`. */
  name: string;
  role: Role;
  agent: AgentChoice;
  resumed?: boolean;
}

/** The author's first call is `agent`, and its second `agent-2`. Other roles go by their own name. */
export async function logCall(logs: string, { role, agent, resumed }: Omit<LoggedCall, 'name'>): Promise<LoggedCall> {
  const earlier = (await loggedCalls(logs)).filter((call) => call.role === role).length;
  const name = `${role === 'author' ? 'agent' : role}${earlier > 0 ? `-${earlier + 1}` : ''}`;
  // A custom agent's arguments may hold a key, and reading its log does not need them.
  const call = { name, role, agent: { name: agent.name, command: agent.command && [], acp: agent.acp && [] }, resumed };
  await mkdir(logs, { recursive: true, mode: 0o700 });
  await appendFile(join(logs, callsFile), `${JSON.stringify(call)}\n`, { mode: 0o600 });
  return call;
}

/** In order. A folder of format 1 has no list, and only the `author`'s log. */
export async function loggedCalls(logs: string, author?: AgentChoice): Promise<LoggedCall[]> {
  const text = await readTail(join(logs, callsFile), Number.POSITIVE_INFINITY);
  if (text === '') return author ? [{ name: 'agent', role: 'author', agent: author }] : [];
  return text.split('\n').flatMap((line) => (Json.parse(line).value as LoggedCall | undefined) ?? []);
}

/** What happened in one call, from the fullest record that there is. It works on a dead worker's logs too. */
export async function* callEvents(logs: string, call: LoggedCall): AsyncIterable<AgentEvent> {
  for await (const event of call.resumed ? printedEvents(logs, call) : sessionEvents(logs, call)) {
    if (!call.resumed && event.kind === 'user' && event.text.startsWith(followUpOpening)) return;
    yield event;
  }
}

/** What all of these calls have used so far, or `undefined` if no agent says. */
export async function usageOf(
  logs: string,
  calls: LoggedCall[],
  prices: Settings['prices'],
): Promise<Usage | undefined> {
  // A session counts on from its earlier calls, so only its last figure is added.
  const bySession = new Map<string, Usage>();
  for (const call of calls) {
    let session = call.name;
    for await (const event of sessionEvents(logs, call)) {
      if (event.kind === 'session') session = event.id;
      if (event.kind === 'usage') bySession.set(session, priced(event, prices[call.agent.name]));
    }
  }
  return totalUsage([...bySession.values()]);
}

/** The whole session that a call belongs to, if the agent keeps a record of it. Otherwise what the call printed. */
export async function* sessionEvents(logs: string, call: LoggedCall): AsyncIterable<AgentEvent> {
  const { sessions } = agentFor(call.agent);
  for await (const event of printedEvents(logs, call)) {
    const file = event.kind === 'session' && (await sessions?.find(event.id));
    if (file && sessions) return yield* readSessionFile(file, sessions.reader(file));
    yield event;
  }
}

async function* printedEvents(logs: string, call: LoggedCall): AsyncIterable<AgentEvent> {
  const log = join(logs, `${call.name}.log`);
  if (!existsSync(log)) return;
  const read = agentFor(call.agent).reader?.();
  if (read) {
    for await (const line of lines(createReadStream(log))) yield* read(line);
    return;
  }
  const text = await readTail(log, lastWordsBytes);
  if (text) yield { kind: 'message', text };
}
