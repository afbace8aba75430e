import type { AttemptView, TaskView } from '../../../publish/views.js';
import { describeWait } from '../../../report/wording.js';

export interface Period {
  from: number;
  to: number;
}

/** A stretch of one task's night. A wait has a `why` unless the task only stood in the queue. */
export type Span = Period & ({ kind: 'attempt'; attempt: AttemptView } | { kind: 'wait'; why: string | null });

export function spansOf({ submittedAt, attempts, state, waiting }: TaskView, now: number): Span[] {
  const spans: Span[] = [];
  let at = Date.parse(submittedAt);
  for (const attempt of attempts) {
    const from = Date.parse(attempt.startedAt);
    if (from > at) spans.push({ kind: 'wait', from: at, to: from, why: attempt.waited });
    // The worker's clock may be ahead of this one.
    at = Math.max(from, attempt.endedAt ? Date.parse(attempt.endedAt) : now);
    spans.push({ kind: 'attempt', from, to: at, attempt });
  }
  if (state === 'queued') {
    spans.push({ kind: 'wait', from: at, to: Math.max(at, now), why: waiting && describeWait(waiting) });
  }
  return spans;
}
