import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { count, describeDuration } from '../../../report/wording.js';
import { go } from '../address.js';
import { Badge, Lines, Name } from '../parts.js';
import { useNote } from '../task/drafts.js';
import { shortOutcome, standingTones } from '../tones.js';
import { spansOf } from './spans.js';
import type { TimeAxis } from './time-axis.js';
import { Track } from './track.js';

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
        <span class="figures">
          {diffstat && diffstat.files > 0 && <Lines {...diffstat} />}
          {attemptCount > 0 && <span>{describeDuration(durationMs)}</span>}
        </span>
        <Track spans={spansOf(task, now)} axis={axis} />
      </button>
    </li>
  );
}
