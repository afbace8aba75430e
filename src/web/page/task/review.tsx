import type { VNode } from 'preact';
import { defectLabel, describeMutants, describeReview, placeOf } from '../../../report/review.js';
import { reviewSpendOf } from '../../../report/totals.js';
import type { Defect, Mutants } from '../../../task/review.js';
import type { AttemptInspection } from '../../inspect.js';
import { Badge, Some } from '../parts.js';

const listStep = 30;

/** A defect or a surviving mutant. Both have a place in the code. */
export type Remark = Defect | Mutants['survived'][number];

export function remarksOf({ review, mutants }: AttemptInspection): Remark[] {
  return [...(review?.defects ?? []), ...(mutants?.survived ?? [])];
}

/** What the reviewer says, beside the defects and mutants that swarm tried. */
export function ReviewPair({ attempt }: { attempt: AttemptInspection }): VNode {
  const { review, outcome } = attempt;
  const requirements = (review?.requirements ?? []).toSorted((a, b) => Number(a.met) - Number(b.met));
  const summary = describeReview({ review, state: 'completed', reviewSpend: reviewSpendOf([attempt]) }, String);
  const mutants = describeMutants(attempt);
  return (
    <div class="pair review">
      <div class="said">
        <h3>Review {review && <small>the reviewer says</small>}</h3>
        <p class="quiet">{review || outcome === 'verified' ? summary : 'no reviewer read this attempt'}</p>
        <ul>
          {requirements.map(({ quote, met, evidence }, index) => (
            <li key={index}>
              <Badge tone={met ? 'green' : 'red'}>{met ? 'met' : 'not met'}</Badge> <q>{quote}</q>
              <p class="quiet">{evidence}</p>
            </li>
          ))}
          {review?.flags.map(({ id, justified, message, why }) => (
            <li key={id}>
              <Badge tone={justified ? 'grey' : 'red'}>{justified ? 'justified' : 'not justified'}</Badge> {message}
              <p class="quiet">{why}</p>
            </li>
          ))}
          {review?.notes.map((note, index) => (
            <li key={`note ${index}`}>
              <Badge tone="grey">note</Badge> {note}
            </li>
          ))}
        </ul>
      </div>
      <div class="measured">
        <h3>
          Defects and mutants <small>swarm tried</small>
        </h3>
        <p class="quiet">{mutants ? `Mutants: ${mutants}.` : 'No mutant was tried.'}</p>
        <Some of={remarksOf(attempt)} step={listStep}>
          {(some) => <Remarks of={some} />}
        </Some>
      </div>
    </div>
  );
}

export function Remarks({ of: remarks }: { of: Remark[] }): VNode | null {
  if (remarks.length === 0) return null;
  return (
    <ul class="remarks">
      {remarks.map((remark, index) =>
        'what' in remark ? (
          <li key={index} class={`callout ${remark.reproduced ? 'red' : 'amber'}`}>
            <b>{defectLabel(remark)}</b> <span class="path">{placeOf(remark)}</span> {remark.what}
            {remark.repro && <pre class="output">{`$ ${remark.repro}\n${remark.output ?? ''}`.trimEnd()}</pre>}
          </li>
        ) : (
          <li key={index} class="callout amber">
            <b>Mutant survived</b> <span class="path">{placeOf(remark)}</span> {remark.change}
          </li>
        ),
      )}
    </ul>
  );
}
