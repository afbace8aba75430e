import type { VNode } from 'preact';
import { describeReviewSpend, describeSpend } from '../../../report/totals.js';
import { count, describeDuration } from '../../../report/wording.js';
import type { Night } from '../../views.js';

export function Summary({ totals, sections }: Pick<Night, 'totals' | 'sections'>): VNode {
  const { tasks, states, proofs, attempts, falseClaims, durationMs, spend, reviewSpend, landed } = totals;
  const open = states.running + states.queued;
  // As under the heading. A task that was cancelled or dropped, or that asks a question, stands under another.
  const failed = sections.find(({ standing }) => standing === 'failed')?.tasks.length ?? 0;
  const figures = [
    ['Completed', `${states.completed} of ${tasks}`, `${proofs.proven} proven, ${landed} landed`],
    ['Failed', failed, open > 0 ? `${states.running} running, ${states.queued} queued` : 'nothing still running'],
    ['False claims caught', falseClaims, `in ${count(attempts, 'attempt')}`],
    ['Time worked', attempts > 0 ? describeDuration(durationMs) : '–', describeSpend(spend) || 'no usage reported'],
  ] as const;
  return (
    <dl class="summary">
      {figures.map(([name, figure, remark]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{figure}</dd>
          <dd title={remark}>{remark}</dd>
        </div>
      ))}
      <div class="reviews">
        <dt>Reviews:</dt>
        <dd>{reviewSpend ? `${describeReviewSpend(reviewSpend)} of the above` : 'no reviewer has read a result'}</dd>
      </div>
    </dl>
  );
}
