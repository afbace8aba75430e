import { reviewersOf } from '../config/agents.js';
import { bestOf } from './best-candidate.js';
import { asCandidate } from './candidates.js';
import { describeHold, type Holds, isActive } from './hold.js';
import { agentsInOrder, unfinishedReview, usageThisRound } from './policy.js';
import { answerCommand, type Failure, isSettled, questionsOf, type Task, type Wait } from './task.js';
import { overspent, type Usage } from './usage.js';

/** What decides whether a queued task may start on this worker now. */
export interface Conditions {
  now: number;
  needs: Task[];
  holds: Holds;
  /** Each lock in use, with the task that has it. */
  locks: Map<string, string>;
  runUsage?: Usage;
  /** Whether less than `min_free_disk` is free. */
  lowOnDisk: boolean;
  /** The task's agents that this machine does not have, with the reason. */
  missingAgents: Map<string, string>;
  /** Why this clone cannot get the task's commits, if it cannot. */
  missingCommits?: string;
}

type Admission = { kind: 'start'; agent: string } | { kind: 'wait'; wait: Wait } | { kind: 'fail'; failure: Failure };

export const pauseWait: Wait = { on: 'pause', why: 'the queue is paused. Go on with: swarm resume' };

export function admit(task: Task, conditions: Conditions): Admission {
  const failure = reasonToFail(task, conditions);
  if (failure) return { kind: 'fail', failure };
  const { now, holds, missingAgents } = conditions;
  const own = asCandidate(task);
  const author = unfinishedReview(own)?.agent;
  const wanted = author ? reviewersOf(task.settings, author).map(({ agent }) => agent.name) : agentsInOrder(own);
  const agents = wanted.filter((name) => !missingAgents.has(name));
  const agent = agents.find((name) => !isActive(holds.agents.get(name), now));
  const turn = waitForTurn(conditions);
  if (agent === undefined) {
    const wait = turn ?? waitForAgent(agents, conditions);
    // With one candidate verified, the task completes. The others are not worth waiting for a person to log in or pay.
    const givesUp = (wait.on === 'login' || wait.on === 'quota') && bestOf(task);
    return givesUp ? { kind: 'fail', failure: { reason: 'agent_failed', cause: wait.why } } : { kind: 'wait', wait };
  }
  const wait = turn ?? waitForRoom(task, conditions);
  return wait ? { kind: 'wait', wait } : { kind: 'start', agent: author ?? agent };
}

export function pastDeadline({ until }: Pick<Task, 'until'>, now: number): string | undefined {
  return until !== undefined && now >= Date.parse(until) ? `the deadline, ${until}, came first` : undefined;
}

function reasonToFail(task: Task, { now, needs, runUsage }: Conditions): Failure | undefined {
  const late = pastDeadline(task, now);
  if (late) return { reason: 'deadline', cause: late };
  const spent = overspent(task.settings, { task: usageThisRound(task), run: runUsage });
  // Finished work still gets its verdict, without the review.
  if (spent && !unfinishedReview(asCandidate(task))) return { reason: 'budget', cause: spent };
  for (const need of needs) {
    const { state, name, id } = need;
    if (state.kind !== 'failed') continue;
    if (questionsOf(need).length > 0)
      return { reason: 'blocked', cause: `it needs ${name}, which waits for your answer: ${answerCommand(need)}` };
    // The advice has to name the task at the root of a chain.
    const cause =
      state.reason === 'blocked' ? state.cause : `it needs ${name}, which failed. Retry that: swarm retry ${id}`;
    return { reason: 'blocked', cause };
  }
  const dropped = needs.find(({ cleaned }) => cleaned === 'dropped');
  return dropped && { reason: 'blocked', cause: `it needs ${dropped.name}, whose result was dropped` };
}

function waitForTurn({ holds, needs }: Conditions): Wait | undefined {
  if (holds.paused) return pauseWait;
  const open = needs.filter((need) => !isSettled(need)).map(({ name }) => name);
  return open.length > 0 ? { on: 'needs', why: `it needs ${open.join(', ')}` } : undefined;
}

function waitForAgent(agents: string[], { holds, missingAgents }: Conditions): Wait {
  const held = [...holds.agents].filter(([name]) => agents.includes(name)).map(([name, hold]) => ({ name, ...hold }));
  const [soonest] = held.sort((a, b) => (a.until ?? Number.MAX_VALUE) - (b.until ?? Number.MAX_VALUE));
  if (!soonest) return { on: 'machine', why: `it needs a worker with its agent: ${[...missingAgents.values()][0]}` };
  const until = soonest.until === undefined ? undefined : new Date(soonest.until).toISOString();
  return { on: soonest.cause, why: describeHold(soonest.name, soonest), until };
}

function waitForRoom({ settings }: Task, { locks, lowOnDisk, missingCommits }: Conditions): Wait | undefined {
  if (missingCommits) return { on: 'machine', why: missingCommits };
  if (lowOnDisk) {
    return { on: 'disk', why: 'less disk space is free than `min_free_disk`. Free some; swarm clean may help' };
  }
  const taken = settings.locks.find((name) => locks.has(name));
  return taken === undefined ? undefined : { on: 'lock', why: `another task has the lock ${taken}` };
}
