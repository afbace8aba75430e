import { agentFor } from '../agents/agents.js';
import type { AgentEvent } from '../agents/event.js';
import { callEvents, type LoggedCall, loggedCalls, usageOf } from '../agents/log.js';
import type { Settings } from '../config/settings.js';
import { digestEvents } from '../relay/digest.js';
import { renderRelay } from '../relay/render-relay.js';
import type { Ending, LoggedCommand } from '../task/attempt.js';
import type { Usage } from '../task/usage.js';
import type { AttemptContext } from '../worktree/attempt-context.js';

const mostCommands = 2000;
const outputTail = 4000;
const mostKept = 40;
const keptTail = 500;

/** What the author's own record says of its work. All text in it is redacted. */
export interface AuthorLog {
  /** `undefined` for an agent that keeps no record of them. */
  commands?: LoggedCommand[];
  /** Whether the agent said or did anything. */
  worked: boolean;
  /** Whether the last thing that it did was to speak, which may have been its final answer. */
  spokeLast: boolean;
}

type Logs = Pick<AttemptContext, 'logs' | 'redact'>;

export async function readAuthorLog({ logs, redact }: Logs): Promise<AuthorLog> {
  const call = await authorCall(logs);
  const log: AuthorLog = { commands: call && agentFor(call.agent).reader && [], worked: false, spokeLast: false };
  for await (const event of authorEvents(logs)) {
    if (event.kind === 'command' || event.kind === 'message' || event.kind === 'edit') {
      log.worked = true;
      log.spokeLast = event.kind === 'message';
    }
    if (event.kind !== 'command' || log.commands === undefined) continue;
    const exitCode = event.exitCode ?? (event.failed ? 1 : null);
    log.commands.push({ command: redact(event.command), exitCode, output: redact(event.output).slice(-outputTail) });
    if (log.commands.length > mostCommands) log.commands.shift();
  }
  return log;
}

/** What an attempt has used so far, in all its roles and calls. */
export async function attemptUsage(logs: string, { prices }: Settings): Promise<Usage | undefined> {
  return usageOf(logs, await loggedCalls(logs), prices);
}

/** An ending with what the author used and, apart from that, what the reviewer did. */
export async function withUsage(ending: Ending, { logs, task }: AttemptContext): Promise<Ending> {
  const calls = await loggedCalls(logs);
  const callsOf = (wanted: string): LoggedCall[] => calls.filter(({ role }) => role === wanted);
  const [usage, reviewers] = await Promise.all(
    ['author', 'reviewer'].map((role) => usageOf(logs, callsOf(role), task.settings.prices)),
  );
  const reviewCost = reviewers ? { durationMs: 0, ...ending.reviewCost, usage: reviewers } : ending.reviewCost;
  return { ...ending, usage, reviewCost };
}

/** The last commands, shortened for the record, so that a later attempt's report can be checked against them. */
export function keptCommands(earlier: LoggedCommand[] = [], own?: LoggedCommand[]): LoggedCommand[] | undefined {
  return (own === undefined && earlier.length === 0 ? undefined : [...earlier, ...(own ?? [])])
    ?.slice(-mostKept)
    .map(({ command, exitCode, output }) => ({
      command: command.slice(0, keptTail),
      exitCode,
      output: output.slice(-keptTail),
    }));
}

/** The relay for whoever continues. */
export async function relayOf({ logs, redact }: Logs, worktree: string): Promise<string> {
  return renderRelay(await digestEvents(authorEvents(logs), redact), { root: worktree, includeTask: false });
}

/** The call in which the work was done. An attempt that is only a review has none. */
async function authorCall(logs: string): Promise<LoggedCall | undefined> {
  return (await loggedCalls(logs)).find(({ role }) => role === 'author');
}

async function* authorEvents(logs: string): AsyncIterable<AgentEvent> {
  const call = await authorCall(logs);
  if (call) yield* callEvents(logs, call);
}
