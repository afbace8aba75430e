import { createReadStream, existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { readTail } from '../process/read-tail.js';
import { type Exit, type Supervision, supervise } from '../process/supervise.js';
import type { Limit } from '../task/hold.js';
import type { Agent, AgentFailure, AgentRequest } from './agent.js';
import type { AgentEvent } from './event.js';
import { lines } from './transcript/lines.js';

const longestAnswer = 512 * 1024;
const errorTailBytes = 4000;

export interface AgentJob extends Omit<AgentRequest, 'promptFile' | 'answerFile'> {
  prompt: string;
  timeoutMs: number;
  idleMs?: number;
  /** The folder for this attempt's logs. */
  logs: string;
  /** A private folder, which is removed with the worktree. */
  aside: string;
}

/** All text in it is redacted. */
export interface AgentRun extends AgentFailure {
  exit: Exit;
  answer: string;
  limit?: Limit;
}

export async function runAgent(agent: Agent, job: AgentJob, supervision: Supervision): Promise<AgentRun> {
  const { redact } = supervision;
  const [log, errorLog] = [join(job.logs, 'agent.log'), join(job.logs, 'agent.err.log')];
  const [promptFile, answerFile] = [join(job.aside, 'prompt.md'), join(job.aside, 'answer.md')];
  await mkdir(job.logs, { recursive: true, mode: 0o700 });
  await writeFile(promptFile, job.prompt, { mode: 0o600 });
  await writeFile(join(job.logs, 'prompt.md'), redact(job.prompt), { mode: 0o600 });

  const heard: { session?: string; message?: string; failure?: string; limit?: Limit; working?: boolean } = {};
  const hear = (event: AgentEvent): void => {
    if (event.kind === 'session') heard.session = event.id;
    if (event.kind === 'message') heard.message = event.text;
    if (event.kind === 'limit') heard.limit = event;
    if (event.kind === 'end') heard.failure = event.failure;
  };
  const events = agent.reader?.();
  const working = agent.working?.();
  const hearLine = (line: string): void => {
    events?.(line).forEach(hear);
    heard.working = working?.(line);
  };
  const readOutput = events && ((stdout: Readable) => void lines(stdout).on('data', hearLine));
  const idle = job.idleMs === undefined ? undefined : { ms: job.idleMs, isWorking: () => heard.working === true };

  const invocation = await agent.invocation({ ...job, promptFile, answerFile });
  const launch = { ...invocation, cwd: job.worktree, input: job.prompt, timeoutMs: job.timeoutMs };
  const exit = await supervise({ ...launch, log, errorLog, readOutput, idle }, supervision);

  const written = await readTail(events ? answerFile : log, longestAnswer);
  const answer = redact(written || heard.message || '').slice(-longestAnswer);
  return {
    exit,
    exitCode: exit.code,
    answer,
    limit: heard.limit && { ...heard.limit, message: redact(heard.limit.message) },
    started: heard.session !== undefined,
    failure: heard.failure && redact(heard.failure).slice(0, errorTailBytes),
    stderr: await readTail(errorLog, errorTailBytes),
  };
}

/** What happened in a run, from the fullest record that there is. It works on a dead worker's logs too. */
export async function* readTranscript(agent: Agent, logs: string): AsyncIterable<AgentEvent> {
  const log = join(logs, 'agent.log');
  if (!existsSync(log)) return;
  if (!agent.reader) {
    const text = await readTail(log, errorTailBytes);
    if (text) yield { kind: 'message', text };
    return;
  }
  for await (const event of loggedEvents(log, agent.reader())) {
    const native = event.kind === 'session' && (await agent.transcript?.(event.id));
    if (native) return yield* native;
    yield event;
  }
}

async function* loggedEvents(log: string, events: (line: string) => AgentEvent[]): AsyncIterable<AgentEvent> {
  for await (const line of lines(createReadStream(log))) yield* events(line);
}
