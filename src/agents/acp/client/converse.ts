import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import type { Usage } from '../../../task/usage.js';
import type { AgentEvent } from '../../event.js';
import { Json } from '../../json.js';
import { failureEvents } from '../../transcript/limit.js';
import { causeOf, type Refusal } from './causes.js';
import { readUpdates } from './updates.js';
import { openWatch, type Watched } from './watch.js';

const lookEveryMs = 2000;
const aliveEveryMs = 1000;
/** For the last updates and the exit code of an agent that has closed its output. */
const graceMs = 500;

/** What the client is told, besides the prompt on its stdin. */
export interface Plan {
  command: string[];
  /** To choose through the protocol. */
  model?: string;
  watch?: Watched;
  /** The agent has no login, and is not to be started. */
  refusal?: string;
}

/**
 * Starts the agent, gives it one prompt, and prints what happens as swarm's events.
 * With an empty prompt it only opens a session. Whoever started this process ends the agent's.
 */
export async function converse(
  plan: Plan,
  prompt: string,
  print: (event: AgentEvent) => void,
  stop: AbortSignal,
): Promise<void> {
  const fail = ({ lastError, ...refusal }: Refusal): void => {
    const message = lastError ? `${refusal.message}: ${lastError}` : refusal.message;
    for (const event of failureEvents({ ...refusal, message, cause: causeOf(refusal) })) print(event);
  };
  if (plan.refusal) return fail({ message: `No login was found. ${plan.refusal}`, status: 401 });

  const watch = await openWatch(plan.watch);
  const [program = '', ...args] = plan.command;
  const child = spawn(program, [...args, ...(watch?.args ?? [])], { stdio: 'pipe' });
  child.stderr.pipe(process.stderr);
  let lastError = '';
  const namesError = /error|fatal/i;
  createInterface(child.stderr).on('line', (line) => {
    if (namesError.test(line) || (line.trim() && !namesError.test(lastError))) lastError = line.trim();
  });
  const gone = once(child, 'exit').then(
    ([code, signal]) => (code === null ? `was killed by ${signal}` : `exited with ${code}`),
    (error: Error) => `does not start (${error.message})`,
  );
  const death = gone.then(async (ending): Promise<Refusal> => {
    await sleep(graceMs);
    return { message: `${program} ${ending}`, lastError };
  });

  const updates = readUpdates();
  let [session, lastUsage, lastRetry] = ['', '', ''];
  let costUsd: number | undefined;
  let alive = { at: 0, running: false };
  const hear = (update: acp.SessionUpdate): void => {
    if (update.sessionUpdate === 'usage_update' && update.cost?.currency === 'USD')
      costUsd = update.cost.amount || undefined;
    const events = updates.read(update);
    const running = updates.isRunning();
    if (running !== alive.running || Date.now() - alive.at > aliveEveryMs) {
      alive = { at: Date.now(), running };
      // Any output keeps the idle timeout away, so this counts for a thought too.
      print({ kind: 'working', running });
    }
    for (const event of events) print(event);
  };
  const count = (usage: Usage | undefined): void => {
    if (!usage || usage.inputTokens + usage.outputTokens === 0 || JSON.stringify(usage) === lastUsage) return;
    [lastUsage, lastRetry] = [JSON.stringify(usage), ''];
    print({ kind: 'usage', ...usage });
  };
  const watched = (): Promise<Usage | undefined> | undefined =>
    session ? watch?.usage().catch(() => undefined) : undefined;

  let isOver = false;
  const keepWatch = async (): Promise<Refusal | undefined> => {
    while (!isOver) {
      await sleep(lookEveryMs);
      const [usage, retry] = await Promise.all([watched(), watch?.stuck(session).catch(() => undefined)]);
      if (isOver) break;
      count(usage);
      if (retry?.isHopeless) return retry;
      if (retry && retry.message !== lastRetry) print({ kind: 'error', message: retry.message, outage: true });
      lastRetry = retry?.message ?? '';
    }
    return undefined;
  };

  let reported: Usage | undefined;
  const takeTurn = async (agent: acp.ClientContext): Promise<Refusal | undefined> => {
    await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
    const { sessionId, configOptions } = await agent.request('session/new', { cwd: process.cwd(), mcpServers: [] });
    if (plan.model !== undefined) {
      const configId = configOptions?.find(({ category }) => category === 'model')?.id;
      if (configId === undefined) return { message: 'choosing a model is not supported by this agent' };
      await agent.request('session/set_config_option', { sessionId, configId, value: plan.model });
    }
    session = sessionId;
    print({ kind: 'session', id: sessionId });
    if (!prompt) return undefined;
    const response = await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: prompt }] });
    reported = usageIn(new Json(response).at('usage'));
    // The library may still be handing over the updates that came just before.
    await nextTurn();
    return response.stopReason === 'end_turn' ? undefined : { message: `its turn ended with ${response.stopReason}` };
  };
  const explain = async (error: Error): Promise<Refusal> => {
    if (!(error instanceof acp.RequestError))
      return (await Promise.race([gone, sleep(graceMs)])) ? death : { message: error.message };
    const status = (await watch?.status?.(session).catch(() => undefined)) ?? error.code;
    const details = new Json(error.data).text('details');
    return { message: details ? `${error.message}: ${details}` : error.message, status };
  };

  const output = Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>;
  const turn = acp
    .client({ name: 'swarm' })
    .onNotification('session/update', ({ params }) => hear(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      hear({ ...params.toolCall, sessionUpdate: 'tool_call_update' });
      return permit(params.options);
    })
    .connectWith(acp.ndJsonStream(Writable.toWeb(child.stdin), output), takeTurn);
  const stopped = once(stop, 'abort').then(() => undefined);
  // The turn may outlast the agent's death, since one of its children may hold its output open.
  const refusal = await Promise.race([turn.catch(explain), keepWatch(), death, stopped]);
  isOver = true;
  for (const event of updates.rest()) print(event);
  // swarm knows why it stopped the agent, and a last word from here would hide that.
  if (stop.aborted) return;
  count((await watched()) ?? (reported && { ...reported, costUsd }));
  // An agent that gave up before a session opened may have said why only in its own log.
  if (refusal) return fail((!session && (await watch?.stuck(session).catch(() => undefined))) || refusal);
  print({ kind: 'end' });
}

/** The sandbox decides what a tool can do. "Always" comes second, since an agent may write it down. */
function permit(options: acp.PermissionOption[]): acp.RequestPermissionResponse {
  const offered = (wanted: string): string | undefined => options.find(({ kind }) => kind === wanted)?.optionId;
  const optionId = offered('allow_once') ?? offered('allow_always');
  return { outcome: optionId === undefined ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } };
}

/** Agents differ in whether their input includes the cached tokens. The total shows which. */
function usageIn(usage: Json): Usage {
  const outputTokens = usage.sum('outputTokens', 'thoughtTokens');
  const inputTokens = Math.max(usage.sum('inputTokens'), usage.sum('totalTokens') - outputTokens);
  return { inputTokens, cachedTokens: usage.sum('cachedReadTokens'), outputTokens };
}
