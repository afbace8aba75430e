import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { TaskInspection } from '../../inspect.js';
import { selectTask } from '../board/rows.js';
import { useKeys } from '../keys.js';
import { Loaded } from '../parts.js';
import { ask, taskPath } from '../server.js';
import { Attempts } from './attempts.js';
import { Candidates } from './candidates.js';
import { Heading } from './heading.js';
import type { Tab } from './tabs.js';

interface PanelProps {
  id: string;
  isOffline: boolean;
  onLand(task: TaskInspection): void;
}

export function TaskPanel({ id, isOffline, onLand }: PanelProps): VNode {
  const query = useQuery({
    queryKey: ['live', 'task', id],
    queryFn: ({ signal }) => ask<TaskInspection>(taskPath(id), { signal }),
  });
  // Kept from task to task, so that one key steps through thirty diffs.
  const [tab, setTab] = useState<Tab>('Evidence');
  const panel = useRef<HTMLElement>(null);
  const close = (): void => selectTask(undefined, id);
  useKeys({ Escape: close });
  useEffect(() => {
    // On a narrow screen the panel takes the list's place, and so must take its focus.
    if (document.getElementById(`row-${id}`)?.offsetParent === null) panel.current?.focus();
  }, [id]);
  return (
    <section ref={panel} class="panel" aria-label="The selected task" tabIndex={-1}>
      <button type="button" class="close" aria-label="Back to the list" onClick={close}>
        ×
      </button>
      <Loaded query={query}>
        {(task) => (
          <OpenTask
            key={task.id}
            task={isOffline ? { ...task, actions: [] } : task}
            tab={tab}
            onTab={setTab}
            onLand={() => onLand(task)}
          />
        )}
      </Loaded>
    </section>
  );
}

interface Props {
  task: TaskInspection;
  tab: Tab;
  onTab(tab: Tab): void;
  onLand(): void;
}

/** Shows the attempt that stands for the task, until another is chosen. */
function OpenTask({ task, tab, onTab, onLand }: Props): VNode {
  const [chosen, setChosen] = useState<number>();
  const usual = task.decidingAttempt ?? 0;
  const number = chosen ?? usual;
  const choose = (wanted: number): void => setChosen(wanted === usual ? undefined : wanted);
  return (
    <div class="task">
      <Heading task={task} attempt={number} onLand={onLand} />
      <Candidates task={task} number={number} onChoose={choose} />
      <Attempts task={task} number={number} onChoose={choose} tab={tab} onTab={onTab} />
    </div>
  );
}
