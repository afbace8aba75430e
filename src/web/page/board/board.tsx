import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import type { Night } from '../../views.js';
import { selectTask } from '../address.js';
import { isComposing, useKeys } from '../keys.js';
import { Empty } from '../parts.js';
import { standingTones } from '../tones.js';
import { matching } from './filter.js';
import { Row, Ruler } from './row.js';
import { spansOf, timeAxis } from './time-axis.js';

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
  const drawRow = (task: ReportTask): VNode => {
    const [isSelected, isTabStop] = [task.id === selected, task === current];
    return <Row key={task.id} {...{ task, axis, now, isSelected, isTabStop }} onKeyDown={onArrow} />;
  };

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
          <Rows tasks={members} current={current} draw={drawRow} />
        </section>
      ))}
    </section>
  );
}

const blockLength = 40;

interface RowsProps {
  tasks: ReportTask[];
  /** Always drawn, so that it can take the focus. */
  current?: ReportTask;
  draw(task: ReportTask): VNode;
}

/** Draws a long list in blocks, and only those that are near the view. The rest keep the room of their rows. */
function Rows({ tasks, ...props }: RowsProps): VNode[] {
  const starts = Array.from({ length: Math.ceil(tasks.length / blockLength) }, (_, index) => index * blockLength);
  return starts.map((start) => (
    <Block key={start} {...props} tasks={tasks.slice(start, start + blockLength)} isFirst={start === 0} />
  ));
}

function Block({ tasks, current, isFirst, draw }: RowsProps & { isFirst: boolean }): VNode {
  const list = useRef<HTMLUListElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    const element = list.current as HTMLUListElement;
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting === true), {
      root: element.closest('.overview'),
      // That scrolls on a phone, and the board within it elsewhere.
      rootMargin: '100%',
      scrollMargin: '100%',
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const isDrawn = isFirst || isNear || tasks.some((task) => task === current);
  return (
    <ul ref={list} style={{ minHeight: `calc(${tasks.length} * var(--row))` }}>
      {isDrawn && tasks.map(draw)}
    </ul>
  );
}

/** The time, which moves on only while `ticking`. */
function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    setNow(Date.now());
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}
