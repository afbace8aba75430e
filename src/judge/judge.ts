import { compareCommands } from '../claim/commands.js';
import { compareFiles } from '../claim/files.js';
import { reviewersOf } from '../config/agents.js';
import { shortHash } from '../config/home.js';
import { pathsOf } from '../git/change.js';
import { changesBetween, compare, type Diffstat } from '../git/compare.js';
import { listFiles } from '../git/files.js';
import type { AttemptDetail, AwaitingReview, Ending, LoggedCommand } from '../task/attempt.js';
import type { Claim } from '../task/claim.js';
import { errorsOf } from '../task/finding.js';
import { currentAttempt, type Task } from '../task/task.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { measureCommit } from './checks/check-commit.js';
import { checkResultOf, findInconclusive, findUnstartable, type Obstacle, proofOf } from './checks/check-rules.js';
import { measureNewTests, measureOldTests, type ResultDiff } from './checks/cross-checks.js';
import { probeRedChecks } from './checks/red-base.js';
import { encryptedFindings } from './encrypted-files.js';
import { numberFlags, weighFlags } from './flags/policy.js';
import { flagProtected } from './flags/protected.js';
import { raiseFlags } from './flags/raise-flags.js';
import { readTestChanges } from './flags/test-changes.js';
import { readSuspectLines, stillSecret } from './lines/added-lines.js';
import { type MutantResults, tryMutants } from './mutants/try-mutants.js';
import { type Evidence, isWorkRejected, logOf, verdict, withFindings } from './verdict.js';

const mostValidationRows = 20;

export interface WorkToJudge {
  /** Absent if the author gave none that could be read. */
  claim?: Claim;
  whyNoClaim?: string;
  /** The commit that the attempt began at, and the one that it left. */
  start: string;
  commit: string;
  /** The worktrees and checkouts that the agent may have named files in. */
  roots: string[];
  claimedEarlier: string[];
  ignored: string[];
  /** The completed result that the work is a revision of. */
  revised?: string;
  /** How long the author took, which limits the time for mutants. */
  authorMs?: number;
  /** A reviewer may find that nothing had to change, so the checks run then too. */
  isReviewed: boolean;
  /** The commands in the agent's log, in order. Absent for an agent that keeps none. */
  commands?: LoggedCommand[];
  /** Hears the checks that have finished, for an attempt that is cut short before its verdict. */
  onChecked?: (finished: AttemptDetail['checks']) => void;
}

export interface Judgement {
  ending: Ending;
  detail: Pick<AttemptDetail, 'changes' | 'claimed' | 'checks' | 'validation'>;
  /** Set if only the flags could still reject the work. `ending` is then the verdict with no reviewer. */
  forReview?: AwaitingReview;
}

/** All that judging takes is in an attempt's record, so it needs neither the worktree nor the agent. */
export function workToJudge(
  task: Task,
  commits: Pick<WorkToJudge, 'start' | 'commit'>,
  { claim, claimed, ignored = [], commands }: AttemptDetail,
): WorkToJudge {
  const roots = [...task.attempts.map(({ worktree }) => worktree), ...task.origin.roots];
  const isReviewed = reviewersOf(task.settings, currentAttempt(task).agent).length > 0;
  return {
    ...commits,
    claim,
    roots,
    isReviewed,
    revised: task.revises?.start,
    claimedEarlier: claimed,
    ignored,
    commands,
  };
}

/** Measures a commit, and holds the author's claim against what was measured. */
export async function judge(context: AttemptContext, work: WorkToJudge): Promise<Judgement> {
  const { claim } = work;
  const { evidence, diff, diffstat } = await gather(context, work);
  const { checks } = evidence;
  const ended = (ending: Ending): Judgement => ({
    ending: { ...ending, diffstat },
    detail: detailOf(context, claim, evidence),
  });

  const stopped = ({ check, cause, general }: Obstacle): Judgement =>
    ended({ outcome: 'setup_failed', findings: [], cause, blockedCheck: { id: shortHash(check.run), general } });
  const redacted = <T extends { message: string }>(item: T): T => ({ ...item, message: context.redact(item.message) });

  const unstartable = findUnstartable(checks, Boolean(context.task.settings.sandbox));
  if (unstartable) return stopped(unstartable);

  if (!isWorkRejected(claim, evidence)) await measureOldTests(context, diff, checks);
  const findings = verdict(claim, evidence);
  const raised = [...(await raiseFlags(diff.testChanges, checks)), ...(await flagProtected(context, evidence.changes))];
  if (
    work.revised &&
    evidence.changes.length > 0 &&
    (await changesBetween(context.repo, work.revised, work.commit)).length === 0
  )
    raised.push({ kind: 'no_change', message: 'nothing differs from the result that was to be revised', paths: [] });
  const { allow } = context.task.settings;
  let tried: MutantResults = { flags: [] };

  if (errorsOf(findings).length === 0) {
    await probeRedChecks(context, work.commit, checks);
    const [inconclusive] = findInconclusive(checks);
    if (inconclusive) return stopped(inconclusive);
    await measureNewTests(context, diff, checks);
    if (errorsOf(weighFlags(numberFlags(raised), allow).findings).length === 0)
      tried = await tryMutants(context, diff, checks, work.authorMs);
  }

  const flags = numberFlags([...raised, ...tried.flags]).map(redacted);
  const ending: Ending = {
    outcome: 'verified',
    findings: findings.map(redacted),
    proof: proofOf(checks),
    diffstat,
    mutants: tried.mutants,
  };
  const judgement = ended(withFindings(ending, weighFlags(flags, allow).findings));
  return errorsOf(findings).length > 0 ? judgement : { ...judgement, forReview: { ending, flags } };
}

/** What every verdict needs: the diff, and the checks on the commit itself. */
async function gather(
  context: AttemptContext,
  work: WorkToJudge,
): Promise<{ evidence: Evidence; diff: ResultDiff; diffstat: Diffstat }> {
  const { repo, task } = context;
  const { scope, allow } = task.settings;
  const { commit } = work;
  const [{ changes, entries, diffstat }, baseFiles, lines] = await Promise.all([
    compare(repo, task.base, commit),
    listFiles(repo, task.base),
    readSuspectLines(context, commit),
  ]);
  const sinceStart = work.start === task.base ? changes : await changesBetween(repo, work.start, commit);
  const diff = { commit, entries, testChanges: await readTestChanges(context, entries, baseFiles) };
  const worthChecking = changes.length > 0 || allow.includes('no-change') || work.isReviewed;
  const evidence: Evidence = {
    changes,
    changedSinceStart: sinceStart.flatMap(pathsOf),
    tree: baseFiles,
    roots: work.roots,
    whyNoClaim: work.whyNoClaim,
    claimedEarlier: work.claimedEarlier,
    ignored: work.ignored,
    commands: work.commands,
    checks: worthChecking ? await measureCommit(context, commit, changes.flatMap(pathsOf), work.onChecked) : [],
    scope,
    allow,
    lines,
    encrypted: await encryptedFindings(context, commit),
    secrets: lines.some(({ added }) => added.length > 0) ? await stillSecret(context) : [],
  };
  return { evidence, diff, diffstat };
}

function detailOf({ redact }: AttemptContext, claim: Claim | undefined, evidence: Evidence): Judgement['detail'] {
  return {
    changes: evidence.changes,
    claimed: [...new Set([...evidence.claimedEarlier, ...compareFiles(claim?.files ?? [], evidence).covered])],
    checks: evidence.checks.map(checkResultOf),
    validation: compareCommands(claim?.validation ?? [], logOf(evidence))
      .slice(0, mostValidationRows)
      .map(({ command, said, logged }) => ({ command: redact(command).slice(0, 200), said, logged })),
  };
}
