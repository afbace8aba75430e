import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Night } from '../../views.js';
import { isComposing, useKeys } from '../keys.js';
import { useNow } from '../live.js';
import { Empty } from '../parts.js';
import { standingTones } from '../tones.js';
import { matching } from './filter.js';
import { Row } from './row.js';
import { Rows, selectTask } from './rows.js';
import { spansOf } from './spans.js';
import { timeAxis } from './time-axis.js';
import { Ruler } from './track.js';

const arrowSteps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };

interface Props {
  sections: Night['sections'];
  selected?: string;
  isLive: boolean;
}

/** The task list and the timeline in one: a row for each task, with what needs a decision first. */
export function Board({ sections, selected, isLive }: Props): VNode {
  const [filter, setFilter] = useState('');
  const search = useRef<HTMLInputElement>(null);
  const shown = useMemo(() => matching(sections, filter), [sections, filter]);
  const tasks = useMemo(() => shown.flatMap((section) => section.tasks), [shown]);
  const isMoving = isLive && tasks.some(({ state }) => state === 'running' || state === 'queued');
  const now = useNow(isMoving);
  const axis = useMemo(() => timeAxis(tasks.flatMap((task) => spansOf(task, now))), [tasks, now]);

  // The place outlasts the open task, so that `j` goes on from there.
  const place = useRef(selected);
  place.current = selected ?? place.current;
  const at = tasks.findIndex(({ id }) => id === place.current);
  const current = tasks[Math.max(0, at)];
  const move = (step: number): void => {
    const next = tasks[Math.max(0, Math.min(tasks.length - 1, at + step))];
    if (next) selectTask(next.id);
  };
  const onArrow = (event: KeyboardEvent): void => {
    const step = arrowSteps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    move(step);
  };
  const onFilterKey = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === 'Enter') {
      // Or the same press would go on to click the row that gets the focus.
      event.preventDefault();
      move(-Infinity);
    } else if (event.key === 'Escape' && filter === '') {
      search.current?.blur();
      document.getElementById(`row-${current?.id}`)?.focus();
    }
  };
  useKeys({ j: () => move(1), k: () => move(-1), '/': () => search.current?.focus() });

  return (
    <section class="board" aria-label="Tasks and their timeline">
      <div class="board-head">
        <input
          ref={search}
          type="search"
          aria-label="Filter tasks"
          placeholder="Filter tasks"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
          onKeyDown={onFilterKey}
        />
        <Ruler axis={axis} />
      </div>
      {tasks.length === 0 && <Empty title="No task matches" />}
      {shown.map(({ standing, heading, tasks: members }) => (
        <section key={standing}>
          <h2 class={standingTones[standing]}>{heading}</h2>
          <Rows tasks={members} current={current}>
            {(task) => (
              <Row
                key={task.id}
                task={task}
                axis={axis}
                now={now}
                isSelected={task.id === selected}
                isTabStop={task === current}
                onKeyDown={onArrow}
              />
            )}
          </Rows>
        </section>
      ))}
    </section>
  );
}
