import { join } from 'node:path';
import { openContext } from '../attempt/context.js';
import { requireTools } from '../attempt/requirements.js';
import { shortHash } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import type { Repository } from '../git/repository.js';
import { type CommitCheck, checkCommit } from '../judge/checks/check-commit.js';
import { nameOfCheck } from '../judge/checks/check-rules.js';
import { newMark } from '../process/mark.js';
import { count } from '../report/wording.js';
import { readDocument, writeDocument } from '../store/documents.js';
import type { Clone } from '../store/transfer.js';
import { type CheckResult, checkFailed } from '../task/check-result.js';
import { errorsOf, type Finding } from '../task/finding.js';
import { decidingNumber } from '../task/task.js';
import { inCleanCheckout } from '../worktree/clean-checkout.js';
import { logsFolder } from '../worktree/places.js';
import type { AttemptContext } from '../worktree/run-command.js';
import type { Hold } from './landing.js';
import type { StackedTask } from './stack.js';
import { isSame, isUnexcused, type Member, overrules, type Suite, suitesFor, surroundings } from './suites.js';
import type { Target } from './target.js';

export interface Trial {
  target: Target;
  commit: string;
  suites: Suite[];
  members: Member[];
  /** A folder of its own. */
  logs: string;
}

/** How the checks went on one combination of tasks. It has passed if no finding is an error. */
export interface Round {
  checks: CheckResult[];
  findings: Finding[];
}

async function runRound(repo: Repository, trial: Trial, signal: AbortSignal): Promise<Round> {
  const round: Round = { checks: [], findings: [] };
  for (const [at, { settings, origin }] of trial.suites.entries()) {
    await requireTools({ ...settings, agents: [], review: false }, repo.cwd);
    const task = { id: 'land', base: trial.target.tip, settings, origin };
    const context = await openContext(repo, task, { mark: newMark(), logs: join(trial.logs, `${at + 1}`), signal });
    const first = await check(context, trial);
    const { checks, findings } = await excuseOverruled(context, trial, first);
    const open = checks.filter(({ standing }) => standing === 'inconclusive');
    const obstacle = first.inconclusive.find(({ check }) => open.some((result) => isSame(result.check, check)));
    // Holding the tasks would blame them for the target's failure.
    if (obstacle)
      throw new SwarmError('missing', { message: context.redact(`Nothing can land, since ${obstacle.cause}`) });
    round.checks.push(...checks);
    round.findings.push(...findings);
    if (errorsOf(findings).length > 0) break;
  }
  return round;
}

/** Throws if the fault is the machine's or the target's, for which every task in turn would be blamed. */
async function check(context: AttemptContext, { commit, target }: Trial): Promise<CommitCheck> {
  const checked = await checkCommit(context, commit);
  const { checks, unstartable } = checked;
  if (unstartable)
    throw new SwarmError('missing', { message: context.redact(`Nothing can land, since ${unstartable}`) });
  const setUpFailed = checks.some((result) => !context.task.settings.checks.includes(result.check));
  const onTarget = setUpFailed && (await inCleanCheckout(context, target.tip, 'base', async (_, failure) => failure));
  if (!onTarget) return checked;
  throw new SwarmError('missing', {
    message: `Set-up fails on ${target.name} itself: \`${onTarget.command}\` ${onTarget.ending}`,
    hint: `See its log in ${context.logs}`,
  });
}

/** A check that failed when a person accepted a task may go on failing, if it fails in nothing new since that task's commit. */
async function excuseOverruled(context: AttemptContext, trial: Trial, first: Round): Promise<Round> {
  let round = first;
  for (const member of trial.members) {
    const failed = round.checks.filter(isUnexcused).map((result) => result.check);
    const overruled = failed.filter((failing) => failing.source === 'project' && overrules(member, failing));
    if (overruled.length === 0) continue;
    const { name, id, state } = member.task;
    const task = { ...context.task, base: state.commit, settings: { ...context.task.settings, checks: overruled } };
    const again = await checkCommit({ ...context, task, logs: join(context.logs, id) }, trial.commit);
    if (again.unstartable || again.checks.some(isUnexcused)) continue;
    const names = overruled.map(nameOfCheck);
    round = {
      checks: round.checks.map((result) => again.checks.find((other) => isSame(other.check, result.check)) ?? result),
      findings: round.findings.map((finding) => {
        const command = names.find((known) => finding.message.startsWith(context.redact(known)));
        const message = context.redact(`${command} fails as it did when ${name} was accepted`);
        return command ? { code: 'already_failing', severity: 'warning', message } : finding;
      }),
    };
  }
  return round;
}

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
  async failureOf(steps: StackedTask[], recall: boolean): Promise<Hold | undefined> {
    const { checks, findings, logs } = await this.roundOf(steps, recall);
    const errors = errorsOf(findings).map(({ message }) => message);
    if (errors.length === 0) return undefined;
    const beside = steps.length > 1 ? ` with the ${count(steps.length - 1, 'task')} before it` : '';
    const message = `on ${this.checking.target.name}${beside}, ${errors.join('; ')}`;
    return { reason: 'check_failed', message, files: [], checks: checks.filter(checkFailed), logs };
  }

  async roundOf(steps: StackedTask[], recallFailure: boolean): Promise<Round & { logs: string }> {
    const { repo, store } = this.clone;
    const { target, signal, notice } = this.checking;
    signal.throwIfAborted();
    const members = await Promise.all(steps.map((step) => this.memberOf(step)));
    const suites = suitesFor(this.checking.suite, members);
    const commit = steps.at(-1)?.commit ?? target.tip;
    const trial: Trial = { target, commit, suites, members, logs: join(landLogs(repo), commit.slice(0, 12)) };
    const { logs } = trial;
    if (steps.length === 0 || suites.length === 0) return { checks: [], findings: [], logs };

    const key = nameOf(repo, trial);
    const old = await readDocument<Round>(store, ['land-round', key]);
    if (old && errorsOf(old.findings).length === 0 && !this.settled.has(key)) this.settled.set(key, old);
    const known = this.settled.get(key) ?? (recallFailure ? old : null);
    if (known) return { ...known, logs };

    notice(`Checking ${count(steps.length, 'task')} on ${target.name}`);
    const round = await runRound(repo, trial, signal);
    this.count++;
    this.settled.set(key, round);
    await writeDocument(store, ['land-round', key], round, rememberedSeconds);
    return { ...round, logs };
  }

  private async memberOf({ id, task }: StackedTask): Promise<Member> {
    const member = this.members.get(id) ?? {
      task,
      verdict: (await this.clone.store.detail(id, decidingNumber(task)))?.checks ?? [],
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
