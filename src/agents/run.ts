import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import prettyMs from 'pretty-ms';
import type { z } from 'zod';
import type { AgentChoice } from '../config/settings.js';
import { readTail } from '../process/read-part.js';
import { describeExit, type Exit, succeeded, supervise } from '../process/supervise.js';
import type { ServicePorts } from '../sandbox/services/services.js';
import type { Limit } from '../task/hold.js';
import { priced, type Usage } from '../task/usage.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { sandboxFor, taskEnvironment, withTaskServices } from '../worktree/run-command.js';
import type { Worktree } from '../worktree/worktree.js';
import type { Agent, AgentRequest, Role } from './agent.js';
import { agentFor } from './agents.js';
import type { AgentEvent } from './event.js';
import { withFolder } from './files.js';
import { callEvents, followUpOpening, logCall, sessionEvents } from './log.js';
import { readValue, withSchema } from './schema.js';
import { lines } from './transcript/lines.js';

const longestAnswer = 512 * 1024;
const errorTailBytes = 4000;
const defaultIdleMs = 10 * 60_000;
const gaveUp = { unfit: 'none of its tries fits the schema' };

export interface Call<T = never> {
  agent: AgentChoice;
  model?: string;
  worktree: Pick<Worktree, 'cwd' | 'aside'>;
  role: Role;
  prompt: string;
  /** Only the sandbox enforces `read`. A custom agent has none, so give it a worktree whose files do not count. */
  access: AgentRequest['access'];
  /** An object. A key may be nullable or have a default, but not be optional. */
  schema?: z.ZodType<T>;
  /** Tells the schema only in the prompt, for a provider that cannot combine one with tools. */
  schemaInPrompt?: boolean;
  resume?: Session;
  /** The task's `timeout` by default. */
  timeoutMs?: number;
}

/** A conversation that a later call can go on with, on this machine. */
export interface Session {
  id: string;
  /** Of all its calls, as the agent reports it. */
  usage?: Usage;
}

/** All text in it is redacted, except that of `events`. */
export interface Run<T = never> {
  /** The final answer, or the last words of an agent that did not finish. */
  answer: string;
  /** With a schema, there is exactly one of `value`, `unfit` and `failure`. */
  value?: T;
  /** Why the answer gives no value. */
  unfit?: string;
  failure?: Failure;
  /** Absent if the agent cannot resume. */
  session?: Session;
  /** Of this call alone. */
  usage?: Usage;
  durationMs: number;
  stderr: string;
  events(): AsyncIterable<AgentEvent>;
}

/** Why an agent did not finish. */
export interface Failure {
  outcome: 'timed_out' | 'limited' | 'agent_unavailable' | 'crashed';
  cause: string;
  limit?: Limit;
}

/** What the events of a call have said so far. */
interface Heard {
  session?: string;
  answer?: string;
  lastWords?: string;
  usage?: Usage;
  limit?: Limit;
  end?: AgentEvent & { kind: 'end' };
  isWorking?: boolean;
  /** Whether the model has said or done anything. */
  hasReplied?: boolean;
  /** The outage that the CLI is waiting out. */
  outage?: string;
}

/**
 * Starts an agent once, and waits until all of its processes are gone. It also returns when the context is aborted,
 * so that the caller can keep what was said; the caller checks the signal.
 */
export async function run<T = never>(context: AttemptContext, call: Call<T>): Promise<Run<T>> {
  const { logs, redact } = context;
  const { settings } = context.task;
  const { role, schema, resume, timeoutMs = settings.timeoutMs } = call;
  const agent = agentFor(call.agent);
  const logged = await logCall(logs, { role, agent: call.agent, resumed: resume !== undefined });
  const [log, errorLog] = [join(logs, `${logged.name}.log`), join(logs, `${logged.name}.err.log`)];
  const cliSchema = agent.takesSchema && !call.schemaInPrompt ? schema : undefined;
  const question = resume ? `${followUpOpening}\n\n${call.prompt}` : call.prompt;
  const prompt = schema && !cliSchema ? withSchema(question, schema) : question;
  const promptLog = logged.name === 'agent' ? 'prompt.md' : `${logged.name}.prompt.md`;
  await writeFile(join(logs, promptLog), redact(prompt), { mode: 0o600 });

  const heard: Heard = {};
  const startedAt = Date.now();
  // Many other CLIs print nothing until they are done.
  const idleMs = settings.idleTimeoutMs ?? (agent.reader && defaultIdleMs);
  const idle = idleMs === undefined ? undefined : { ms: idleMs, isWorking: () => heard.isWorking === true };
  const asked = { ...call, prompt, schema: cliSchema, log: logged.name };
  const exit = await withRequest(context, agent, asked, async (request) => {
    const { finish, ...invocation } = await agent.invocation(request);
    const launch = { ...invocation, cwd: request.worktree, input: prompt, timeoutMs, log, errorLog, idle };
    const readOutput = listener(agent, heard);
    return supervise({ ...launch, readOutput, isDone: () => heard.end !== undefined }, context).finally(finish);
  });

  const endedWell = succeeded(exit) || exit.stopped === 'done' || (heard.end?.unanswered && !exit.stopped);
  const finished = endedWell && heard.end?.failure === undefined;
  // After a failure, only the agent's own record has the usage, and the exact time at which a limit ends.
  for await (const event of finished ? [] : sessionEvents(logs, logged)) {
    if (event.kind === 'usage') heard.usage = event;
    if (event.kind === 'limit' && heard.limit) heard.limit.resetsAt = event.resetsAt ?? heard.limit.resetsAt;
  }
  // While another process refreshes the login, a CLI may report only that its old token was refused.
  if (heard.limit?.cause === 'login' && (await loginChangedSince(agent, startedAt))) heard.limit.cause = 'refresh';
  const said = agent.reader ? ((finished ? heard.answer : heard.lastWords) ?? '') : await readTail(log, longestAnswer);
  const stderr = await readTail(errorLog, errorTailBytes);
  const failure = finished ? undefined : failureOf(agent, { exit, heard, stderr, timeoutMs, idleMs }, redact);
  return {
    answer: redact(said).slice(-longestAnswer),
    ...(schema && finished && (heard.end?.unanswered ? gaveUp : readValue(said, schema, redact))),
    failure,
    session: agent.sessions && heard.session !== undefined ? { id: heard.session, usage: heard.usage } : undefined,
    usage: heard.usage && priced(since(resume?.usage, heard.usage), settings.prices[call.agent.name]),
    durationMs: exit.durationMs,
    stderr,
    events: () => callEvents(logs, logged),
  };
}

/** Gives `use` the task's services, a sandbox and a private folder, which last as long as it does. */
function withRequest(
  context: AttemptContext,
  agent: Agent,
  { worktree, role, access, model, prompt, schema, resume, log }: Call<unknown> & { log: string },
  use: (request: AgentRequest) => Promise<Exit>,
): Promise<Exit> {
  return withFolder(join(worktree.aside, 'call-'), async (folder) => {
    const request: AgentRequest = {
      ...{ worktree: worktree.cwd, checkout: context.checkout, promptFile: join(folder, 'prompt.md') },
      ...{ role, access, model, schema, resume: resume?.id },
      // They run outside the sandbox, so `read` would not bind them.
      mcp: access === 'write' && role === 'author' ? context.task.settings.mcp : [],
      env: { ...taskEnvironment(context, worktree.cwd), SWARM_ROLE: role },
    };
    await writeFile(request.promptFile, prompt, { mode: 0o600 });
    const readOnly = access === 'read';
    const start = async (servicePorts?: ServicePorts): Promise<Exit> => {
      const options = { readOnly, servicePorts, agent: await agent.confinement?.(request) };
      if (agent.sandboxed) request.sandbox = await sandboxFor(context, worktree.cwd, options);
      return use(request);
    };
    const services = { worktree: worktree.cwd, log, unconfined: !agent.sandboxed };
    return (readOnly ? start() : withTaskServices(context, services, start)).finally(() => request.sandbox?.close());
  });
}

function listener(agent: Agent, heard: Heard): ((stdout: Readable) => void) | undefined {
  const read = agent.reader?.();
  const hear = (event: AgentEvent): void => {
    if (event.kind === 'working' || event.kind === 'end') heard.isWorking = event.kind === 'working' && event.running;
    if (event.kind === 'working' && !event.running) return;
    // A session that opens again has begun another turn.
    if (event.kind === 'session') Object.assign(heard, { session: event.id, end: undefined });
    heard.outage = event.kind === 'error' && event.outage && !heard.isWorking ? event.message : undefined;
    if (event.kind === 'message') heard.lastWords = event.text || heard.lastWords;
    if (event.kind === 'message' && !event.commentary) heard.answer = event.text;
    if (event.kind !== 'session' && event.kind !== 'error') heard.hasReplied = true;
    if (event.kind === 'usage') heard.usage = event;
    if (event.kind === 'limit') heard.limit = event;
    if (event.kind === 'end') heard.end = event;
  };
  return read && ((stdout) => void lines(stdout).on('data', (line) => read(line).forEach(hear)));
}

function failureOf(
  agent: Agent,
  { exit, heard, stderr, ...limits }: { exit: Exit; heard: Heard; stderr: string; timeoutMs: number; idleMs?: number },
  redact: AttemptContext['redact'],
): Failure {
  // A network that drops packets gives no error for minutes, so the time runs out before the CLI gives up.
  const isUnanswered = exit.stopped === 'idle' && heard.session !== undefined && !heard.hasReplied;
  const outage =
    heard.outage ?? (isUnanswered ? `No answer from the model in ${prettyMs(limits.idleMs ?? 0)}` : undefined);
  if (outage !== undefined && (exit.stopped === 'timeout' || exit.stopped === 'idle')) {
    const message = brief(redact(outage));
    return { outcome: 'limited', cause: message, limit: { kind: 'limit', cause: 'outage', message } };
  }
  if (exit.stopped === 'timeout')
    return { outcome: 'timed_out', cause: `the agent timed out after ${prettyMs(limits.timeoutMs)}` };
  if (exit.stopped === 'idle')
    return { outcome: 'timed_out', cause: `the agent was silent for ${prettyMs(limits.idleMs ?? 0)}` };
  const limit = heard.limit && { ...heard.limit, message: redact(heard.limit.message) };
  if (limit) return { outcome: 'limited', cause: brief(limit.message), limit };

  const failure = heard.end?.failure && redact(heard.end.failure).slice(0, errorTailBytes);
  const errors = stderr.split('\n').filter((line) => line.trim());
  const said = brief(failure ?? errors.findLast((line) => /error|fatal/i.test(line)) ?? errors.at(-1) ?? '');
  const fix = agent.diagnose?.({ exitCode: exit.code, failure, started: heard.session !== undefined, stderr });
  if (fix !== undefined) return { outcome: 'agent_unavailable', cause: `${fix} (${said})` };
  const ending = succeeded(exit) || exit.stopped === 'done' ? 'failed' : describeExit(exit);
  return { outcome: 'crashed', cause: `the agent ${ending}${said && `: ${said}`}` };
}

async function loginChangedSince(agent: Agent, time: number): Promise<boolean> {
  const files = await Promise.all((agent.loginFiles?.() ?? []).map((file) => stat(file).catch(() => undefined)));
  return files.some((file) => file !== undefined && file.mtimeMs > time);
}

function brief(text: string): string {
  return stripVTControlCharacters(text).replace(/\s+/g, ' ').trim().slice(0, 300);
}

function since(before: Usage | undefined, total: Usage): Usage {
  const added = (key: keyof Usage): number => Math.max(0, (total[key] ?? 0) - (before?.[key] ?? 0));
  return {
    inputTokens: added('inputTokens'),
    cachedTokens: added('cachedTokens'),
    outputTokens: added('outputTokens'),
    costUsd: total.costUsd && added('costUsd'),
  };
}
