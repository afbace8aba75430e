import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../agents/run.js';
import type { AgentChoice } from '../config/settings.js';
import { judge } from '../judge/judge.js';
import { firstRisk } from '../report/risk.js';
import type { AttemptDetail, Ending, Snapshot } from '../task/attempt.js';
import { editedSubmodules } from '../worktree/gitmodules.js';
import type { AttemptContext } from '../worktree/run-command.js';
import type { Worktree } from '../worktree/worktree.js';
import { readAuthorLog } from './agent-log.js';
import { submodulesEdited } from './failure.js';

const mostIgnoredKept = 200;

export interface Saved {
  snapshot: Snapshot;
  /** The ignored files and folders that were in the worktree. */
  ignored: string[];
}

export interface Assignment {
  agent: AgentChoice;
  model?: string;
  prompt: string;
  /** The task's own text. */
  text: string;
  worktree: Worktree;
  /** Those of the task's attempts, which the agent may name files in. */
  worktrees: string[];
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
  const { agent, model, prompt, worktree, worktrees } = assignment;
  const startedAt = Date.now();
  const { answer, stderr, failure } = await run(context, {
    agent,
    model,
    worktree,
    role: 'author',
    access: 'write',
    prompt,
  });
  const authorMs = Date.now() - startedAt;
  Object.assign(detail, { answer, errorTail: stderr, finished: !failure });

  const hasSubmodules = existsSync(join(worktree.cwd, '.gitmodules'));
  const { snapshot, ignored } = await assignment.save();
  context.signal.throwIfAborted();
  const log = await readAuthorLog(context);
  if (failure) return { ...failure, findings: [], snapshot };
  const edited = hasSubmodules ? await editedSubmodules(context.repo, context.task.base, snapshot.commit) : [];
  if (edited.length > 0) return { ...submodulesEdited(edited, detail), snapshot };

  await assignment.onJudging?.();
  const commands = log.commands && [...(detail.commands ?? []), ...log.commands];
  const work = { answer, start: worktree.start, commit: snapshot.commit, claimedEarlier: detail.claimed };
  const judgement = await judge(context, { ...work, commands, ignored, worktrees, authorMs });
  Object.assign(detail, judgement.detail, { ignored: ignored.slice(0, mostIgnoredKept) });
  return { ...judgement.ending, snapshot, risk: firstRisk(answer) };
}
