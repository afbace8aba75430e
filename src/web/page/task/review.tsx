import type { ComponentChildren, VNode } from 'preact';
import { defectLabel, describeMutants, describeReview, placeOf } from '../../../report/review.js';
import { reviewSpendOf } from '../../../report/totals.js';
import type { Defect, Mutants } from '../../../task/review.js';
import type { AttemptInspection } from '../../inspect.js';
import { Badge, ShowMore } from '../parts.js';
import type { Tone } from '../tones.js';

/** What the reviewer says, beside the defects and mutants that swarm tried. */
export function ReviewPair({ attempt }: { attempt: AttemptInspection }): VNode {
  const { review, outcome } = attempt;
  const requirements = (review?.requirements ?? []).toSorted((a, b) => Number(a.met) - Number(b.met));
  const summary = describeReview({ review, state: 'completed', reviewSpend: reviewSpendOf([attempt]) }, String);
  const mutants = describeMutants(attempt);
  const points = [
    ...requirements.map(({ quote, met, evidence }) =>
      point(met ? 'green' : 'red', met ? 'met' : 'not met', <q>{quote}</q>, evidence),
    ),
    ...(review?.flags ?? []).map(({ justified, message, why }) =>
      point(justified ? 'grey' : 'red', justified ? 'justified' : 'not justified', message, why),
    ),
    ...(review?.notes ?? []).map((note) => point('grey', 'note', note)),
  ];
  return (
    <div class="pair review">
      <div class="said">
        <h3>Review {review && <small>the reviewer says</small>}</h3>
        <p class="quiet">{review || outcome === 'verified' ? summary : 'no reviewer read this attempt'}</p>
        <ul>{points}</ul>
      </div>
      <div class="measured">
        <h3>
          Defects and mutants <small>swarm tried</small>
        </h3>
        <p class="quiet">{mutants ? `Mutants: ${mutants}.` : 'No mutant was tried.'}</p>
        <ShowMore of={remarksOf(attempt)}>{(some) => <Remarks of={some} />}</ShowMore>
      </div>
    </div>
  );
}

function point(tone: Tone, label: string, text: ComponentChildren, reason?: string): VNode {
  return (
    <li>
      <Badge tone={tone}>{label}</Badge> {text}
      {reason && <p class="quiet">{reason}</p>}
    </li>
  );
}

/** A defect or a surviving mutant. Both have a place in the code. */
export type Remark = Defect | Mutants['survived'][number];

export function remarksOf({ review, mutants }: AttemptInspection): Remark[] {
  return [...(review?.defects ?? []), ...(mutants?.survived ?? [])];
}

export function Remarks({ of: remarks }: { of: Remark[] }): VNode | false {
  return remarks.length > 0 && <ul class="remarks">{remarks.map(drawRemark)}</ul>;
}

function drawRemark(remark: Remark): VNode {
  const defect = 'what' in remark ? remark : undefined;
  return (
    <li class={`callout ${defect?.reproduced ? 'red' : 'amber'}`}>
      <b>{defect ? defectLabel(defect) : 'Mutant survived'}</b> <span class="path">{placeOf(remark)}</span>{' '}
      {'what' in remark ? remark.what : remark.change}
      {defect?.repro && <pre class="output">{`$ ${defect.repro}\n${defect.output ?? ''}`.trimEnd()}</pre>}
    </li>
  );
}
