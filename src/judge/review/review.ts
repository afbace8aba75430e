import { ask } from '../../agents/ask.js';
import type { Run } from '../../agents/run.js';
import type { Reviewer } from '../../config/agents.js';
import { git } from '../../git/git.js';
import { oneLine } from '../../report/markdown.js';
import type { AttemptDetail, AwaitingReview, Ending } from '../../task/attempt.js';
import type { Flag, FlagRuling, Review } from '../../task/review.js';
import { type AttemptContext, timed } from '../../worktree/attempt-context.js';
import { inCleanCheckoutForAgent } from '../../worktree/clean-checkout.js';
import { encryptedChanges } from '../../worktree/encrypted.js';
import { changedInstructions } from '../flags/protected.js';
import { type ReviewAnswer, rulingOn, usableAnswer } from './answer.js';
import { reviewPrompt } from './prompt.js';
import { reproduce } from './reproduce.js';
import { shownDiff } from './shown-diff.js';
import { weighReview } from './weigh.js';

const mostListed = 100;
const longestText = 2000;

/** Who reviews, and all that they are told besides what swarm measured. The author's words are not among it. */
export interface ReviewOrder extends Reviewer {
  /** The task's text, with what its owner has added since. */
  task: string;
  /** `isSameWork`: neither the files nor the task have changed since. */
  earlier?: { review: Review; commit: string; isSameWork: boolean };
  /** Called as the review begins. Its signal aborts, with the cause as its reason, once a budget is spent. */
  onStart?(): Promise<AbortSignal>;
  /** Waits until another agent may run, and gives the function that ends its turn. */
  takeSeat?(signal: AbortSignal): Promise<() => Promise<void>>;
}

type WorkToReview = AwaitingReview & Pick<AttemptDetail, 'changes' | 'checks'> & { commit: string };

/** Has an agent review a commit against its task, runs the repros that it gives, and turns its answer into an ending. */
export async function review(context: AttemptContext, order: ReviewOrder, work: WorkToReview): Promise<Ending> {
  const spent = (await order.onStart?.()) ?? new AbortController().signal;
  const bounded = { ...context, signal: AbortSignal.any([context.signal, spent]) };
  const asked = await askReviewer(bounded, order, work).catch((error: unknown) => {
    if (context.signal.aborted || !spent.aborted) throw error;
  });
  const { value: answer, failure, unfit } = asked?.run ?? {};
  const claimed = (answer?.defects ?? []).slice(0, mostListed).map((defect) => ({
    ...defect,
    root: asked && defect.repro?.includes(asked.worktree) ? asked.worktree : undefined,
  }));
  const said: Review = {
    agent: order.agent.name,
    verdict: answer ? 'approved' : 'unavailable',
    // A long list is cut, but never loses an unmet requirement.
    requirements: (answer?.requirements ?? [])
      .filter(({ met }, index) => !met || index < mostListed)
      .map(({ quote, met, evidence }) => ({ quote, met, evidence: oneLine(evidence, longestText) })),
    defects: await reproduce(context, work.commit, claimed, 'repro'),
    flags: answer ? rulingsOf(answer, work.flags, order.earlier?.review) : [],
    notes: (answer?.notes ?? []).slice(0, mostListed).map((note) => oneLine(note, longestText)),
  };
  const reviewCost = { usage: asked?.run.usage, durationMs: context.spentMs?.review ?? 0 };
  if (failure?.outcome === 'limited') return { ...failure, findings: [], review: said, reviewCost };

  const whyUnavailable = asked ? (failure?.cause ?? `its answer is of no use, since ${unfit}`) : spent.reason;
  const { allow } = context.task.settings;
  const settled = order.earlier ? await heldToEarlier(context, work.commit, said, order.earlier) : said;
  return { ...weighReview(work, settled, { task: context.redact(order.task), allow, whyUnavailable }), reviewCost };
}

/** What an earlier review showed does not go away because this one overlooks it, or gives no answer. */
async function heldToEarlier(
  context: AttemptContext,
  commit: string,
  said: Review,
  { review, isSameWork }: NonNullable<ReviewOrder['earlier']>,
): Promise<Review> {
  const wasRejected = isSameWork && review.verdict === 'rejected';
  if (wasRejected && said.verdict === 'unavailable') return review;
  const open = review.defects.filter((old) => old.reproduced && !said.defects.some(({ repro }) => repro === old.repro));
  const left = (await reproduce(context, commit, open, 'earlier-repro')).filter(({ reproduced }) => reproduced);
  const defects = [...said.defects, ...left.map((defect) => ({ ...defect, isEarlier: true }))];
  return { ...said, defects, ...(wasRejected && { wasRejected }) };
}

async function askReviewer(
  context: AttemptContext,
  { agent, model, task, earlier, takeSeat }: ReviewOrder,
  { commit, changes, checks, flags, ending: { mutants } }: WorkToReview,
): Promise<{ run: Run<ReviewAnswer>; worktree: string }> {
  const { repo } = context;
  const { base } = context.task;
  context.signal.throwIfAborted();
  const diff = await shownDiff(repo, base, commit);
  const since = earlier && { review: earlier.review, since: await shownDiff(repo, earlier.commit, commit) };
  const withheld = await changedInstructions(context, changes);
  const encrypted = [...(await encryptedChanges(repo, base, commit)).keys()];
  const passed = checks.filter(({ runs }) => runs.at(-1)?.passed).map(({ check }) => check.run);
  return inCleanCheckoutForAgent(context, commit, 'review', async (worktree) => {
    if (withheld.length > 0) {
      const restore = ['restore', `--source=${base}`, '--staged', '--worktree', '--'];
      await git(worktree, [...restore, ...withheld.map((path) => `:(literal)${path}`)]);
    }
    const briefing = { task, passed, flags, mutants, diff, withheld, encrypted, earlier: since };
    const prompt = context.redact(reviewPrompt({ ...briefing, worktree: worktree.cwd }));
    const call = { agent, model, worktree, prompt, schema: usableAnswer(flags) };
    const leaveSeat = await takeSeat?.(context.signal);
    const run = await timed(context, 'review', () => ask(context, { ...call, role: 'reviewer', access: 'write' }));
    // A limit is recorded first, or the next agent would run into it too.
    if (run.failure?.outcome !== 'limited') await leaveSeat?.();
    return { run, worktree: worktree.cwd };
  });
}

/** A later review cannot object to a fact that the earlier one was shown and let pass, or the loop would not end. */
function rulingsOf(answer: ReviewAnswer, flags: Flag[], earlier: Review | undefined): FlagRuling[] {
  return flags.flatMap(({ id, kind, message }) => {
    const ruling = rulingOn(id, answer);
    const wasLetPass = earlier?.flags.some((old) => old.justified && old.message === message);
    if (ruling === undefined || (wasLetPass && !ruling.justified)) return [];
    return [{ id, kind, message, justified: ruling.justified, why: oneLine(ruling.why, longestText) }];
  });
}
