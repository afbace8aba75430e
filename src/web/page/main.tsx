import { keepPreviousData, QueryClientProvider, useQuery } from '@tanstack/preact-query';
import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReportTask } from '../../commands/report.js';
import { describeReviewSpend, describeSpend } from '../../report/totals.js';
import { count, describeDuration, describeWaiting } from '../../report/wording.js';
import type { Night } from '../views.js';
import { hasToken, takeToken, useAddress } from './address.js';
import { Board } from './board/board.js';
import { type LandChoice, LandDialog } from './dialogs/land.js';
import { Banner, Header } from './header.js';
import { Command, Empty, Loaded } from './parts.js';
import { ask, isOffline, queries, useConnection } from './server.js';
import { TaskPanel } from './task/panel.js';

takeToken();
// The address of a new launch on the same port differs only in its fragment, which loads no page.
addEventListener('hashchange', () => hasToken() && location.reload());

render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
  document.body,
);

function App(): VNode {
  const connection = useConnection();
  const [since, selected] = [useAddress('since'), useAddress('task')];
  const query = useQuery({
    queryKey: ['live', 'night', since],
    queryFn: ({ signal }) => ask<Night>(`night?${new URLSearchParams(since ? { since } : {})}`, { signal }),
    placeholderData: keepPreviousData,
  });
  const night = query.data;
  const [landing, setLanding] = useState<LandChoice>();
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
  const onLand = landable.length > 0 && !isOffline(connection) ? landAll : undefined;
  useEffect(() => {
    if (night) document.title = `${night.repository} · swarm`;
  }, [night]);

  if (connection.kind === 'no-token') {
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
      <Header repository={night?.repository} connection={connection} onLand={onLand} />
      <main class={selected ? 'split' : undefined}>
        <Banner connection={connection} night={night} error={query.error} />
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
                  <Board sections={sections} selected={selected} isLive={connection.kind === 'live'} />
                </>
              )
            }
          </Loaded>
        </div>
        {selected && <TaskPanel id={selected} isOffline={isOffline(connection)} onLand={landOne} />}
      </main>
      {landing && <LandDialog {...landing} onClose={() => setLanding(undefined)} />}
    </>
  );
}

function Summary({ totals, sections }: Pick<Night, 'totals' | 'sections'>): VNode {
  const { tasks, states, proofs, attempts, falseClaims, durationMs, spend, reviewSpend, landed } = totals;
  const open = states.running + states.queued;
  // As under the heading. A task that was cancelled or dropped, or that asks a question, stands under another.
  const failed = sections.find(({ standing }) => standing === 'failed')?.tasks.length ?? 0;
  const figures = [
    ['Completed', `${states.completed} of ${tasks}`, `${proofs.proven} proven, ${landed} landed`],
    ['Failed', failed, open > 0 ? `${states.running} running, ${states.queued} queued` : 'nothing still running'],
    ['False claims caught', falseClaims, `in ${count(attempts, 'attempt')}`],
    ['Time worked', attempts > 0 ? describeDuration(durationMs) : '–', describeSpend(spend) || 'no usage reported'],
  ] as const;
  return (
    <dl class="summary">
      {figures.map(([name, figure, remark]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{figure}</dd>
          <dd title={remark}>{remark}</dd>
        </div>
      ))}
      <div class="reviews">
        <dt>Reviews:</dt>
        <dd>{reviewSpend ? `${describeReviewSpend(reviewSpend)} of the above` : 'no reviewer has read a result'}</dd>
      </div>
    </dl>
  );
}
