import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ReportTask } from '../../../commands/report.js';
import { go } from '../address.js';

const blockLength = 40;

interface Props {
  tasks: ReportTask[];
  /** Always drawn, so that it can take the focus. */
  current?: ReportTask;
  children(task: ReportTask): VNode;
}

/** Draws a long list in blocks, and only those that are near the view. The rest keep the room of their rows. */
export function Rows({ tasks, ...props }: Props): VNode {
  const starts = Array.from({ length: Math.ceil(tasks.length / blockLength) }, (_, index) => index * blockLength);
  return (
    <>
      {starts.map((start) => (
        <Block key={start} {...props} tasks={tasks.slice(start, start + blockLength)} isFirst={start === 0} />
      ))}
    </>
  );
}

/** Opens a task, or with none closes the open one, and focuses a row once that has been drawn. */
export function selectTask(id: string | undefined, focused = id): void {
  const focus = (): void => document.getElementById(`row-${focused}`)?.focus();
  go('task', id);
  focus();
  addEventListener('hashchange', () => requestAnimationFrame(focus), { once: true, signal: AbortSignal.timeout(1000) });
}

function Block({ tasks, current, isFirst, children }: Props & { isFirst: boolean }): VNode {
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
      {isDrawn && tasks.map(children)}
    </ul>
  );
}
