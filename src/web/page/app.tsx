import { keepPreviousData, useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReportTask } from '../../commands/report.js';
import { describeWaiting } from '../../report/wording.js';
import type { Night } from '../views.js';
import { useAddress } from './address.js';
import { Banner } from './banner.js';
import { Board } from './board/board.js';
import { Summary } from './board/summary.js';
import { type LandChoice, LandDialog } from './dialogs/land.js';
import { Shortcuts } from './dialogs/shortcuts.js';
import { Header } from './header.js';
import { useKeys } from './keys.js';
import { isOffline, useLink } from './live.js';
import { Command, Empty, Loaded } from './parts.js';
import { ask } from './server.js';
import { TaskPanel } from './task/panel.js';

export function App(): VNode {
  const link = useLink();
  const [since, selected] = [useAddress('since'), useAddress('task')];
  const query = useQuery({
    queryKey: ['live', 'night', since],
    queryFn: ({ signal }) => ask<Night>(`night?${new URLSearchParams(since ? { since } : {})}`, { signal }),
    placeholderData: keepPreviousData,
  });
  const night = query.data;
  const [landing, setLanding] = useState<LandChoice>();
  const [helping, setHelping] = useState(false);
  const landable = (night?.sections ?? []).flatMap(({ standing, tasks }) =>
    ['held', 'review', 'ready'].includes(standing) ? tasks.filter(({ id }) => !night?.stranded.includes(id)) : [],
  );
  // A new land branch takes the place of the one that waits, so what that has is ticked too.
  const waiting = night?.landBranches.flatMap(({ tasks }) => tasks) ?? [];
  const offer = (tasks: ReportTask[], isWanted: (task: ReportTask) => boolean): void =>
    setLanding({
      tasks,
      ticked: tasks.filter((task) => isWanted(task) || waiting.includes(task.id)).map(({ id }) => id),
    });
  const landAll = (): void =>
    offer(landable, ({ standing }) => standing === 'ready' || (standing === 'review' && landable.length === 1));
  const landOne = (task: ReportTask): void =>
    offer([task, ...landable.filter(({ id }) => id !== task.id && waiting.includes(id))], (other) => other === task);
  const onLand = landable.length > 0 && !isOffline(link) ? landAll : undefined;
  useKeys({ '?': () => setHelping(true), L: () => onLand?.() });
  useEffect(() => {
    if (night) document.title = `${night.repository} · swarm`;
  }, [night]);

  if (link.kind === 'no-token') {
    return (
      <main class="alone">
        <h1>swarm</h1>
        <Empty title="This page needs its token">
          Each launch has a new one. Open the whole address that <code>swarm ui</code> printed.
        </Empty>
      </main>
    );
  }
  return (
    <>
      <Header repository={night?.repository} link={link} onLand={onLand} onHelp={() => setHelping(true)} />
      <main class={selected ? 'split' : undefined}>
        <Banner link={link} night={night} error={query.error} />
        <div class="overview">
          <Loaded query={query}>
            {({ totals, sections, landBranches }) =>
              totals.tasks === 0 ? (
                <Empty title={since ? 'No task changed in this time' : 'No tasks yet'}>
                  Queue some with <code>swarm submit tasks/*.md</code>, and they will appear here.
                </Empty>
              ) : (
                <>
                  <Summary totals={totals} sections={sections} />
                  {landBranches.map(describeWaiting).map(({ text, next }) => (
                    <p key={text} class="callout green">
                      {text} <Command text={next} />
                    </p>
                  ))}
                  <Board sections={sections} selected={selected} isLive={link.kind === 'live'} />
                </>
              )
            }
          </Loaded>
        </div>
        {selected && <TaskPanel id={selected} isOffline={isOffline(link)} onLand={landOne} />}
      </main>
      {landing && <LandDialog {...landing} onClose={() => setLanding(undefined)} />}
      {helping && <Shortcuts onClose={() => setHelping(false)} />}
    </>
  );
}
