import { join } from 'node:path';
import { shortHash } from '../config/home.js';
import type { Repository } from '../git/repository.js';
import { count } from '../report/wording.js';
import type { Clone } from '../store/transfer.js';
import { checkFailed } from '../task/check-result.js';
import { errorsOf } from '../task/finding.js';
import { logsFolder } from '../worktree/places.js';
import type { Hold } from './landing.js';
import { type Round, runRound, type Trial } from './round.js';
import type { Step } from './stack.js';
import { type Member, type Suite, suitesFor, surroundings } from './suites.js';
import type { Target } from './target.js';

const format = 2;
const rememberedSeconds = 24 * 60 * 60;

export interface Checking {
  target: Target;
  /** The project's checks and settings. */
  suite: Suite;
  signal: AbortSignal;
  notice(message: string): void;
}

export function landLogs(repo: Repository): string {
  return logsFolder(repo, 'land');
}

/** One landing's rounds of checks. None runs twice, and those of the last day's landings are remembered. */
export class Rounds {
  /** How many were run. */
  count = 0;
  /** Those that were run, and remembered passes, which must not expire in the middle of a landing. */
  private readonly settled = new Map<string, Round>();
  private readonly members = new Map<string, Member>();

  constructor(
    private readonly clone: Clone,
    private readonly checking: Checking,
  ) {}

  /** Why the last step is held, if these steps fail together and those before it do not. */
  async failureOf(steps: Step[], recall: boolean): Promise<Hold | undefined> {
    const { checks, findings, logs } = await this.roundOf(steps, recall);
    const errors = errorsOf(findings).map(({ message }) => message);
    if (errors.length === 0) return undefined;
    const beside = steps.length > 1 ? ` with the ${count(steps.length - 1, 'task')} before it` : '';
    const message = `on ${this.checking.target.name}${beside}, ${errors.join('; ')}`;
    return { reason: 'check_failed', message, files: [], checks: checks.filter(checkFailed), logs };
  }

  async roundOf(steps: Step[], recallFailure: boolean): Promise<Round & { logs: string }> {
    const { repo, store } = this.clone;
    const { target, signal, notice } = this.checking;
    signal.throwIfAborted();
    const members = await Promise.all(steps.map((step) => this.memberOf(step)));
    const suites = suitesFor(this.checking.suite, members);
    const commit = steps.at(-1)?.commit ?? target.tip;
    const trial: Trial = { target, commit, suites, members, logs: join(landLogs(repo), commit.slice(0, 12)) };
    const { logs } = trial;
    if (steps.length === 0 || suites.length === 0) return { checks: [], findings: [], logs };

    const key = store.keys.landRound(nameOf(repo, trial));
    const old: Round | null = JSON.parse((await store.redis.get(key)) ?? 'null');
    if (old && errorsOf(old.findings).length === 0 && !this.settled.has(key)) this.settled.set(key, old);
    const known = this.settled.get(key) ?? (recallFailure ? old : null);
    if (known) return { ...known, logs };

    notice(`Checking ${count(steps.length, 'task')} on ${target.name}`);
    const round = await runRound(repo, trial, signal);
    this.count++;
    this.settled.set(key, round);
    await store.redis.set(key, JSON.stringify(round), 'EX', rememberedSeconds);
    return { ...round, logs };
  }

  private async memberOf({ id, task }: Step): Promise<Member> {
    const member = this.members.get(id) ?? {
      task,
      verdict: (await this.clone.store.detail(id, task.attempts.length))?.checks ?? [],
    };
    this.members.set(id, member);
    return member;
  }
}

function nameOf(repo: Repository, { target, commit, suites, members }: Trial): string {
  const asked = suites.map((suite) => [surroundings(suite), suite.settings.checks, suite.settings.timeoutMs]);
  const proofs = members.map(({ task }) => task.state.proof);
  return `${format}:${commit}:${shortHash(JSON.stringify([repo.clone, target.tip, asked, proofs]))}`;
}
