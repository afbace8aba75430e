import type { Agent } from '../agents/agent.js';
import { readTranscript } from '../agents/run-agent.js';
import type { Prices } from '../config/settings.js';
import { digestEvents } from '../relay/digest.js';
import { renderRelay } from '../relay/render-relay.js';
import type { LoggedCommand } from '../task/attempt.js';
import type { Limit } from '../task/hold.js';
import { priced, type Usage } from '../task/usage.js';
import type { AttemptContext } from '../worktree/run-command.js';

const mostCommands = 2000;
const outputTail = 4000;
const mostKept = 40;
const keptTail = 500;

/** What the agent's own record says of an attempt. All text in it is redacted. */
export interface AgentLog {
  /** `undefined` for an agent that keeps no record of them. */
  commands?: LoggedCommand[];
  usage?: Usage;
  limit?: Limit;
  /** Whether the agent said or did anything. */
  worked: boolean;
  /** Whether the last thing that it did was to speak, which may have been its final answer. */
  spokeLast: boolean;
}

type Logs = Pick<AttemptContext, 'logs' | 'redact'>;

export async function readLog(agent: Agent, { logs, redact }: Logs, prices?: Prices): Promise<AgentLog> {
  const log: AgentLog = { commands: agent.reader && [], worked: false, spokeLast: false };
  for await (const event of readTranscript(agent, logs)) {
    if (event.kind === 'command' || event.kind === 'message' || event.kind === 'edit') {
      log.worked = true;
      log.spokeLast = event.kind === 'message';
    }
    if (event.kind === 'usage') log.usage = priced(event, prices);
    if (event.kind === 'limit') log.limit = { ...event, message: redact(event.message) };
    if (event.kind !== 'command' || log.commands === undefined) continue;
    const exitCode = event.exitCode ?? (event.failed ? 1 : null);
    log.commands.push({ command: redact(event.command), exitCode, output: redact(event.output).slice(-outputTail) });
    if (log.commands.length > mostCommands) log.commands.shift();
  }
  return log;
}

/** The few that are stored, so that a later report is still held against them. */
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
export async function relayOf(agent: Agent, { logs, redact }: Logs, worktree: string): Promise<string> {
  return renderRelay(await digestEvents(readTranscript(agent, logs), redact), { root: worktree, includeTask: false });
}
