import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { count, describeDuration } from '../../../report/wording.js';
import { go } from '../address.js';
import { Badge, Lines, Name } from '../parts.js';
import { useNote } from '../task/comments.js';
import { inWords, outcomeTones, shortOutcome, standingTones } from '../tones.js';
import { type Span, spansOf, type TimeAxis } from './time-axis.js';

interface Props {
  task: ReportTask;
  axis: TimeAxis;
  now: number;
  isSelected: boolean;
  /** The list is one stop for Tab, and arrows move within it. */
  isTabStop: boolean;
  onKeyDown(event: KeyboardEvent): void;
}

export function Row({ task, axis, now, isSelected, isTabStop, onKeyDown }: Props): VNode {
  const { id, name, title, note, questions, diffstat, standing, attemptCount, durationMs } = task;
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isSelected) button.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  const unsent = useNote(id).drafts.length;
  const remarks = questions.length > 0 ? questions : [note ? note.text : title];
  return (
    <li>
      <button
        ref={button}
        type="button"
        class="row"
        id={`row-${id}`}
        aria-current={isSelected}
        tabIndex={isTabStop ? 0 : -1}
        onKeyDown={onKeyDown}
        onClick={() => go('task', id)}
      >
        <span class="about">
          <Name name={name} title={title} />
          <Badge tone={standingTones[standing]} title={task.outcome}>
            {shortOutcome(task)}
          </Badge>
          {remarks.map((remark, index) => (
            <span key={index} class={questions.length > 0 ? 'remark question' : 'remark'} title={remark}>
              {unsent > 0 && index === 0 && <b>{count(unsent, 'comment')} unsent · </b>}
              {note && <i>{note.kind} </i>}
              {remark}
            </span>
          ))}
        </span>
        <small class="figures">
          {diffstat && diffstat.files > 0 && <Lines {...diffstat} />}
          {attemptCount > 0 && <span>{describeDuration(durationMs)}</span>}
        </small>
        <Track spans={spansOf(task, now)} axis={axis} />
      </button>
    </li>
  );
}

/** One task's line of the timeline: a bar for each attempt, and a thread for each wait. */
function Track({ spans, axis }: { spans: Span[]; axis: TimeAxis }): VNode {
  return (
    <span class="track" role="img" aria-label={spans.map(describeSpan).join('. ') || 'Never started'}>
      {spans.map((span) => drawSpan(span, axis))}
    </span>
  );
}

function drawSpan(span: Span, { place }: TimeAxis): VNode {
  const [kind, label] =
    span.kind === 'attempt'
      ? [`bar ${outcomeTones[span.attempt.outcome]}`, inWords(span.attempt.outcome)]
      : [span.why ? 'wait held' : 'wait', span.why];
  const style = between(place(span.from), place(span.to));
  return (
    <span key={`${span.kind}${span.from}`} class={kind} title={describeSpan(span)} style={style}>
      {label && <span>{label}</span>}
    </span>
  );
}

function between(left: number, right: number): { left: string; width: string } {
  return { left: `${left}%`, width: `${right - left}%` };
}

export function Ruler({ axis }: { axis: TimeAxis }): VNode {
  return (
    <div class="ruler" aria-hidden="true">
      {axis.folds.map(({ from, to, left, right }) => (
        <span
          key={from}
          class="fold"
          title={`Nothing ran for ${describeDuration(to - from)}`}
          style={between(left, right)}
        />
      ))}
      {axis.ticks.map(({ place, label }) => (
        <span key={label} class="tick" style={{ left: `${place}%` }}>
          {label}
        </span>
      ))}
    </div>
  );
}

function describeSpan(span: Span): string {
  const length = describeDuration(span.to - span.from);
  if (span.kind === 'wait') return span.why ? `Waited ${length}: ${span.why}` : `Queued for ${length}`;
  const { number, agent, outcome } = span.attempt;
  return `Attempt ${number} by ${agent}: ${inWords(outcome)}, ${length}`;
}
