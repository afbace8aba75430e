import type { Allowance } from '../../config/settings.js';
import { oneLine } from '../../report/markdown.js';
import type { AwaitingReview, Ending } from '../../task/attempt.js';
import { errorsOf, type Finding } from '../../task/finding.js';
import type { Defect, Requirement, Review } from '../../task/review.js';
import { weighFlags } from '../flags/policy.js';
import { withFindings } from '../verdict.js';

/** A reviewer's word is a claim too. It rejects only where the task's text, or a run of swarm's own, bears it out. */
export function weighReview(
  { ending, flags }: AwaitingReview,
  review: Review,
  { task, allow, whyUnavailable = '' }: { task: string; allow: Allowance[]; whyUnavailable?: string },
): Ending {
  // Matched by message and not by id, since `swarm verify` weighs a stored review against newly numbered flags.
  const rulings = flags.flatMap(({ id, message }) =>
    review.flags.filter((ruling) => ruling.message === message).map((ruling) => ({ ...ruling, id })),
  );
  const findings = [
    ...review.requirements.filter(({ met }) => !met).map((requirement) => unmet(requirement, task)),
    ...review.defects.map((defect) => defectFinding(defect, review)),
    ...weighFlags(flags, allow, rulings).findings,
  ];
  if (review.verdict === 'unavailable') {
    const message = `nobody reviewed this: ${oneLine(whyUnavailable, 300)}`;
    return withFindings({ ...ending, review }, [...findings, { code: 'unreviewed', severity: 'warning', message }]);
  }
  const verdict = errorsOf(findings).length > 0 ? 'rejected' : 'approved';
  if (verdict === 'approved' && review.wasRejected) {
    const message = 'an earlier review rejected the very files that this one approves';
    findings.push({ code: 'reviews_disagree', severity: 'warning', message });
  }
  return withFindings({ ...ending, review: { ...review, verdict } }, findings);
}

function isQuoted(quote: string, task: string): boolean {
  const letters = (text: string): string => text.normalize('NFC').replace(/\s/g, '');
  return letters(quote) !== '' && letters(task).includes(letters(quote));
}

function unmet({ quote, evidence }: Requirement, task: string): Finding {
  const isAsked = isQuoted(quote, task);
  const doubt = isAsked ? '' : ', by the reviewer, but the task does not say that';
  return {
    code: 'requirement_unmet',
    severity: isAsked ? 'error' : 'warning',
    message: `"${oneLine(quote, 300)}" is not met${doubt}: ${oneLine(evidence)}`,
  };
}

function defectFinding({ path, line, what, repro, reproduced, isEarlier }: Defect, { verdict }: Review): Finding {
  const shown = isEarlier ? 'the repro of an earlier review still fails' : 'reproduced';
  const proof = reproduced ? shown : repro ? 'swarm could not reproduce it' : 'the reviewer gave no repro';
  // The reviewer was shown that repro and let the work pass, so it may be the repro that is out of date.
  const isDropped = isEarlier && verdict !== 'unavailable';
  return {
    code: 'defect',
    severity: reproduced && !isDropped ? 'error' : 'warning',
    path,
    message: `${oneLine(path, 200)}${line === null ? '' : `:${line}`}: ${oneLine(what)} (${proof})`,
  };
}
