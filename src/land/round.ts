import { join } from 'node:path';
import { openContext } from '../attempt/context.js';
import { requireTools } from '../attempt/required-tools.js';
import { shortHash } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { type CommitCheck, checkCommit } from '../judge/checks/check-commit.js';
import { nameOfCheck } from '../judge/checks/check-rules.js';
import { newMark } from '../process/mark.js';
import { count } from '../report/wording.js';
import { readDocument, writeDocument } from '../store/documents.js';
import { checkFailed } from '../task/check-result.js';
import { errorsOf } from '../task/finding.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { inCleanCheckout } from '../worktree/clean-checkout.js';
import { logsFolder } from '../worktree/places.js';
import type { LandContext } from './context.js';
import type { Hold } from './landing.js';
import type { StackedTask } from './stack.js';
import { isSame, isUnexcused, overrules, suitesFor, surroundings } from './suites.js';

const format = 2;
const rememberedSeconds = 24 * 60 * 60;

/** How the checks went on one combination of tasks. It has passed if no finding is an error. */
type Round = Pick<CommitCheck, 'checks' | 'findings'>;

/** One landing's rounds of checks. None runs twice, and those of the last day's landings are remembered. */
export class Rounds {
  /** How many were run. */
  count = 0;
  /** Those that were run, and remembered passes, which must not expire in the middle of a landing. */
  private readonly settled = new Map<string, Round>();

  constructor(private readonly context: LandContext) {}

  /** Why the last step is held, if these steps fail together and those before it do not. */
  async failureOf(steps: StackedTask[], recall: boolean): Promise<Hold | undefined> {
    const { checks, findings, logs } = await this.roundOf(steps, recall);
    const errors = errorsOf(findings).map(({ message }) => message);
    if (errors.length === 0) return undefined;
    const beside = steps.length > 1 ? ` with the ${count(steps.length - 1, 'task')} before it` : '';
    const message = `on ${this.context.target.name}${beside}, ${errors.join('; ')}`;
    return { reason: 'check_failed', message, files: [], checks: checks.filter(checkFailed), logs };
  }

  async roundOf(steps: StackedTask[], recallFailure: boolean): Promise<Round & { logs?: string }> {
    const { repo, store, target, suite, signal, onProgress } = this.context;
    signal.throwIfAborted();
    const round: Round = { checks: [], findings: [] };
    const suites = suitesFor(suite, steps);
    const commit = steps.at(-1)?.commit;
    if (commit === undefined || suites.length === 0) return round;

    const logs = join(logsFolder(repo, 'land'), commit.slice(0, 12));
    const asked = suites.map((each) => [surroundings(each), each.settings.checks, each.settings.timeoutMs]);
    const proofs = steps.map(({ task }) => task.state.proof);
    const key = `${format}:${commit}:${shortHash(JSON.stringify([repo.clone, target.tip, asked, proofs]))}`;
    const old = await readDocument<Round>(store, ['land-round', key]);
    if (old && errorsOf(old.findings).length === 0 && !this.settled.has(key)) this.settled.set(key, old);
    const known = this.settled.get(key) ?? (recallFailure ? old : null);
    if (known) return { ...known, logs };

    onProgress(`Checking ${count(steps.length, 'task')} on ${target.name}`);
    for (const [at, { settings, origin }] of suites.entries()) {
      await requireTools({ ...settings, agents: [], review: false }, repo.cwd);
      const task = { id: 'land', base: target.tip, settings, origin };
      const context = await openContext(repo, task, { mark: newMark(), logs: join(logs, `${at + 1}`), signal });
      const { checks, findings } = await runSuite(context, commit, steps, target.name);
      round.checks.push(...checks);
      round.findings.push(...findings);
      if (errorsOf(findings).length > 0) break;
    }
    this.count++;
    this.settled.set(key, round);
    await writeDocument(store, ['land-round', key], round, rememberedSeconds);
    return { ...round, logs };
  }
}

/** Throws if the fault is the machine's or the target's, for which every task in turn would be blamed. */
async function runSuite(context: AttemptContext, commit: string, steps: StackedTask[], onto: string): Promise<Round> {
  const { task, redact, logs } = context;
  const stop = (cause: string): never => {
    throw new SwarmError('missing', { message: redact(`Nothing can land, since ${cause}`) });
  };
  const first = await checkCommit(context, commit);
  if (first.unstartable) stop(first.unstartable);
  const setUpFailed = first.checks.some(({ check }) => !task.settings.checks.includes(check));
  const onTarget = setUpFailed && (await inCleanCheckout(context, task.base, 'base', async (_, failure) => failure));
  if (onTarget) {
    const message = `Set-up fails on ${onto} itself: \`${onTarget.command}\` ${onTarget.ending}`;
    throw new SwarmError('missing', { message, hint: `See its log in ${logs}` });
  }
  let round: Round = first;
  for (const step of steps) round = await excuseOverruled(context, commit, step, round);
  const open = round.checks.filter(({ standing }) => standing === 'inconclusive');
  const obstacle = first.inconclusive.find(({ check }) => open.some((result) => isSame(result.check, check)));
  return obstacle ? stop(obstacle.cause) : round;
}

/** A check that failed when a person accepted a task may go on failing, if it fails in nothing new since that task's commit. */
async function excuseOverruled(context: AttemptContext, tip: string, step: StackedTask, round: Round): Promise<Round> {
  const failed = round.checks.filter(isUnexcused).map(({ check }) => check);
  const checks = failed.filter((check) => check.source === 'project' && overrules(step, check));
  if (checks.length === 0) return round;
  const { name, id, state } = step.task;
  const task = { ...context.task, base: state.commit, settings: { ...context.task.settings, checks } };
  const again = await checkCommit({ ...context, task, logs: join(context.logs, id) }, tip);
  if (again.unstartable || again.checks.some(isUnexcused)) return round;
  return {
    checks: round.checks.map((result) => again.checks.find((other) => isSame(other.check, result.check)) ?? result),
    findings: round.findings.map((finding) => {
      const command = checks.map(nameOfCheck).find((known) => finding.message.startsWith(context.redact(known)));
      const message = context.redact(`${command} fails as it did when ${name} was accepted`);
      return command ? { code: 'already_failing', severity: 'warning', message } : finding;
    }),
  };
}
