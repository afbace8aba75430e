import { existsSync } from 'node:fs';
import { join } from 'node:path';
import prettyMs from 'pretty-ms';
import type { Agent } from '../agents/agent.js';
import { type AgentRun, runAgent } from '../agents/run-agent.js';
import type { Settings } from '../config/settings.js';
import { judge } from '../judge/judge.js';
import { describeExit, succeeded } from '../process/supervise.js';
import { oneLine } from '../report/markdown.js';
import { firstRisk } from '../report/risk.js';
import type { AttemptDetail, Ending, Snapshot } from '../task/attempt.js';
import type { Limit } from '../task/hold.js';
import { editedSubmodules } from '../worktree/gitmodules.js';
import { type AttemptContext, sandboxFor, taskEnvironment } from '../worktree/run-command.js';
import type { Worktree } from '../worktree/worktree.js';
import { readLog } from './agent-log.js';
import { endedBy } from './endings.js';
import { submodulesEdited } from './failure.js';

const mostIgnoredKept = 200;
const defaultIdleMs = 10 * 60_000;

export interface Saved {
  snapshot: Snapshot;
  /** The ignored files and folders that were in the worktree. */
  ignored: string[];
}

export interface Assignment {
  agent: Agent;
  model?: string;
  prompt: string;
  /** The task's own text. */
  text: string;
  worktree: Worktree;
  /** Those of the task's attempts, which the agent may name files in. */
  worktrees: string[];
  /** A custom agent brings its own sandbox, and is given no policy. */
  custom?: boolean;
  /** Saves what the agent left. It is called once, when all of the agent's processes are gone. */
  save(): Promise<Saved>;
  onJudging?(): Promise<unknown>;
}

/**
 * The part of an attempt that a worker and `swarm exec` share: agent, snapshot, verdict. `detail` is filled
 * in step by step, so that what was learned is still there if a later step throws.
 */
export async function workAndJudge(
  context: AttemptContext,
  assignment: Assignment,
  detail: AttemptDetail,
): Promise<Ending> {
  const { agent, model, prompt, text, worktree, worktrees } = assignment;
  const { settings } = context.task;
  const place = { worktree: worktree.cwd, aside: worktree.aside, checkout: context.checkout, logs: context.logs };
  const limits = { timeoutMs: settings.timeoutMs, idleMs: idleLimit(agent, settings) };
  const sandbox = assignment.custom ? undefined : await sandboxFor(context, worktree.cwd);
  const job = {
    prompt,
    model,
    mcp: settings.mcp,
    ...place,
    ...limits,
    env: taskEnvironment(context, worktree.cwd),
    sandbox,
  };
  const run = await runAgent(agent, job, context).finally(sandbox?.close);
  const finished = succeeded(run.exit) && run.failure === undefined;
  Object.assign(detail, { answer: run.answer, errorTail: run.stderr, finished });

  const hasSubmodules = existsSync(join(worktree.cwd, '.gitmodules'));
  const { snapshot, ignored } = await assignment.save();
  context.signal.throwIfAborted();
  const log = await readLog(agent, context);
  if (!finished) return { ...unfinished(agent, run, settings, log.limit), snapshot };
  const edited = hasSubmodules ? await editedSubmodules(context.repo, context.task.base, snapshot.commit) : [];
  if (edited.length > 0) return { ...submodulesEdited(edited, detail), snapshot };

  await assignment.onJudging?.();
  const commands = log.commands && [...(detail.commands ?? []), ...log.commands];
  const work = { answer: run.answer, start: worktree.start, commit: snapshot.commit, claimedEarlier: detail.claimed };
  const judgement = await judge(context, { ...work, ...{ text, commands, ignored, worktrees } });
  Object.assign(detail, judgement.detail, { ignored: ignored.slice(0, mostIgnoredKept) });
  return { ...judgement.ending, snapshot, risk: firstRisk(run.answer) };
}

/** Many other CLIs print nothing until they are done. */
function idleLimit(agent: Agent, { idleTimeoutMs }: Settings): number | undefined {
  return idleTimeoutMs ?? (agent.reader && defaultIdleMs);
}

function unfinished(agent: Agent, run: AgentRun, settings: Settings, recorded: Limit | undefined): Ending {
  const { stopped } = run.exit;
  if (stopped === 'timeout') return endedBy('timed_out', `the agent timed out after ${prettyMs(settings.timeoutMs)}`);
  if (stopped === 'idle')
    return endedBy('timed_out', `the agent was silent for ${prettyMs(idleLimit(agent, settings) ?? 0)}`);
  // The agent's own record can have the exact time of a reset, where its output has only words.
  const limit = run.limit && { ...run.limit, resetsAt: recorded?.resetsAt ?? run.limit.resetsAt };
  if (limit) return { ...endedBy('limited', oneLine(limit.message, 300)), limit };

  const errorLines = run.stderr.split('\n').filter((line) => line.trim());
  const said = oneLine(
    run.failure ?? errorLines.findLast((line) => /error|fatal/i.test(line)) ?? errorLines.at(-1) ?? '',
    300,
  );
  const fix = agent.diagnose?.(run);
  if (fix !== undefined) return endedBy('agent_unavailable', `${fix} (${said})`);
  const ending = succeeded(run.exit) ? 'failed' : describeExit(run.exit);
  return endedBy('crashed', `the agent ${ending}${said && `: ${said}`}`);
}
