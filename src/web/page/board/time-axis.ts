import { scaleLinear, scaleTime } from 'd3-scale';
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

/** A pause in all work is folded if it is longer than this, and longer than all the work together. */
const shortestFoldMs = 60_000;
const foldsShare = 0.2;
const widestFoldShare = 0.06;
const roomForATick = 0.16;
/** In percent of the narrowest ruler. */
const roomForALetter = 2.8;

/** Places are percentages of the width. */
export interface TimeAxis {
  place(time: number): number;
  ticks: { place: number; label: string }[];
  folds: (Period & { left: number; right: number })[];
}

/** Long idle times are folded, or one retry at breakfast would squeeze the whole night into a sliver. */
export function timeAxis(spans: Span[]): TimeAxis {
  const start = spans.reduce((first, { from }) => Math.min(first, from), Infinity);
  const end = spans.reduce((last, { to }) => Math.max(last, to), start + 1000);
  if (spans.length === 0) return { place: () => 0, ticks: [], folds: [] };

  const idle = idlePeriods(spans, { from: start, to: end });
  const workedMs = end - start - lengthOf(idle);
  const folded = workedMs > 0 ? idle.filter(({ from, to }) => to - from > Math.max(shortestFoldMs, workedMs)) : [];
  const foldShare = Math.min(widestFoldShare, foldsShare / folded.length);
  const sharePerMs = (1 - foldShare * folded.length) / (end - start - lengthOf(folded));

  const times = [start, ...folded.flatMap(({ from, to }) => [from, to]), end];
  const stretches = times.slice(1).map((to, index) => ({ from: times[index] ?? to, to, isFold: index % 2 === 1 }));
  const places = [0];
  for (const { from, to, isFold } of stretches) {
    places.push((places.at(-1) ?? 0) + 100 * (isFold ? foldShare : (to - from) * sharePerMs));
  }
  const place = scaleLinear(times, places).clamp(true);
  const moments = stretches.flatMap(({ from, to, isFold }) =>
    isFold || to === from
      ? []
      : scaleTime([from, to], [0, 1]).ticks(Math.ceil(((to - from) * sharePerMs) / roomForATick)),
  );
  return {
    place,
    ticks: spaced(
      moments.filter((moment) => moment.getMilliseconds() === 0),
      place,
      end - start,
    ),
    folds: folded.map((fold) => ({ ...fold, left: place(fold.from), right: place(fold.to) })),
  };
}

function idlePeriods(spans: Span[], whole: Period): Period[] {
  const busy = spans.filter(({ kind }) => kind === 'attempt').sort((a, b) => a.from - b.from);
  const idle: Period[] = [];
  let at = whole.from;
  for (const { from, to } of [...busy, { from: whole.to, to: whole.to }]) {
    if (from > at) idle.push({ from: at, to: from });
    at = Math.max(at, to);
  }
  return idle;
}

function lengthOf(periods: Period[]): number {
  return periods.reduce((sum, { from, to }) => sum + to - from, 0);
}

function spaced(moments: Date[], place: TimeAxis['place'], wholeMs: number): TimeAxis['ticks'] {
  const format = new Intl.DateTimeFormat(undefined, {
    weekday: wholeMs > 24 * 60 * 60_000 ? 'short' : undefined,
    hour: '2-digit',
    minute: '2-digit',
    second: moments.some((moment) => moment.getSeconds() > 0) ? '2-digit' : undefined,
    hourCycle: 'h23',
  });
  const ticks: TimeAxis['ticks'] = [];
  for (const moment of moments) {
    const at = place(moment.getTime());
    const label = format.format(moment);
    const room = label.length * roomForALetter;
    const isClear = at - (ticks.at(-1)?.place ?? -Infinity) >= room;
    if (isClear && at + room * 0.8 < 100) ticks.push({ place: at, label });
  }
  return ticks;
}
