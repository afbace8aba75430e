import { useQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { candidateCells, candidateHeadings } from '../../../report/candidates.js';
import type { AttemptInspection, TaskInspection } from '../../inspect.js';
import { selectTask } from '../address.js';
import { useKeys } from '../keys.js';
import { Empty, Loaded } from '../parts.js';
import { ask, taskPath } from '../server.js';
import { inWords, outcomeTones } from '../tones.js';
import { SendComments } from './comments.js';
import { DiffView } from './diff.js';
import { Evidence } from './evidence.js';
import { Heading } from './heading.js';
import { Log } from './log.js';
import { drawOwnerNote, Prose } from './prose.js';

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
  const shown = (task: TaskInspection): TaskInspection => (isOffline ? { ...task, actions: [] } : task);
  return (
    <section ref={panel} class="panel" aria-label="The selected task" tabIndex={-1}>
      <button type="button" class="close" aria-label="Back to the list" onClick={close}>
        ×
      </button>
      <Loaded query={query}>
        {(task) => <OpenTask key={task.id} task={shown(task)} tab={tab} onTab={setTab} onLand={() => onLand(task)} />}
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
  const { attempts } = task;
  const [chosen, setChosen] = useState<number>();
  const usual = task.decidingAttempt ?? 0;
  const number = chosen ?? usual;
  const choose = (wanted: number): void => setChosen(wanted === usual ? undefined : wanted);
  const step = (by: number): void => choose(Math.max(1, Math.min(attempts.length, number + by)));
  useKeys({ '[': () => step(-1), ']': () => step(1) });
  return (
    <div class="task">
      <Heading task={task} attempt={number} onLand={onLand} />
      {task.candidates.length > 0 && <Candidates task={task} number={number} onChoose={choose} />}
      {attempts.length > task.candidates.length && (
        <nav class="attempts" aria-label="Attempts">
          {attempts.map(({ number: own, outcome, candidate, agent }) => (
            <button key={own} type="button" aria-pressed={own === number} onClick={() => choose(own)}>
              Attempt {own} <b class={outcomeTones[outcome]}>{inWords(outcome)}</b>{' '}
              {own === task.acceptedAttempt && <b class="green">accepted </b>}
              <small>{candidate ? `candidate ${candidate}` : agent}</small>
            </button>
          ))}
        </nav>
      )}
      <Tabs tab={tab} onTab={onTab} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with focus. */}
      <div key={tab} class="view" role="tabpanel" aria-labelledby={`tab-${tab}`} tabIndex={0}>
        <View key={number} task={task} attempt={attempts[number - 1]} tab={tab} />
      </div>
      <SendComments task={task} />
    </div>
  );
}

/** A column for each candidate. Its heading puts that candidate's attempt on screen. */
function Candidates(props: { task: TaskInspection; number: number; onChoose(number: number): void }): VNode {
  const { task, number, onChoose } = props;
  const columns = task.candidates.map((one) => candidateCells(one, String));
  const rows = [...candidateHeadings.entries()].filter(([at]) => at > 0 && columns.some((cells) => cells[at] !== '–'));
  return (
    <details class="candidates" open>
      <summary>Candidates</summary>
      <table>
        <thead>
          <tr>
            <td />
            {task.candidates.map(({ candidate, attempt, chosen }) => (
              <th key={candidate} scope="col">
                <button type="button" aria-pressed={attempt === number} onClick={() => onChoose(attempt)}>
                  Candidate {candidate} {chosen && <b class="green">result</b>}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([at, heading]) => (
            <tr key={heading}>
              <th scope="row">{heading}</th>
              {columns.map((cells, index) => (
                <td key={index}>{cells[at]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

const tabs = ['Evidence', 'Diff', 'Log', 'Prompt', 'Task'] as const;
type Tab = (typeof tabs)[number];

const arrowSteps: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };

function Tabs({ tab, onTab }: Pick<Props, 'tab' | 'onTab'>): VNode {
  useKeys(Object.fromEntries(tabs.map((name, index) => [index + 1, () => onTab(name)])));
  const onArrow = ({ key }: KeyboardEvent): void => {
    const step = arrowSteps[key];
    const next = step && tabs.at((tabs.indexOf(tab) + step) % tabs.length);
    if (!next) return;
    onTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views of the task" onKeyDown={onArrow}>
      {tabs.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-selected={name === tab}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => onTab(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function View({
  task,
  attempt,
  tab,
}: {
  task: TaskInspection;
  attempt?: AttemptInspection;
  tab: Tab;
}): VNode | VNode[] {
  if (tab === 'Task') return [<Prose key="text" text={task.text} />, ...task.notes.map(drawOwnerNote)];
  if (!attempt) return <Empty title="No attempt has started" />;
  if (tab === 'Prompt') return <Prompt attempt={attempt} />;
  if (tab === 'Log' || (tab === 'Evidence' && attempt.outcome === 'running')) {
    return <Log id={task.id} attempt={attempt.number} />;
  }
  return tab === 'Diff' ? <DiffView task={task} attempt={attempt} /> : <Evidence attempt={attempt} />;
}

/** The whole prompt. What sets a retry apart comes after the rules and the task, so those start folded. */
function Prompt({ attempt: { prompt, number } }: { attempt: AttemptInspection }): VNode {
  if (!prompt)
    return <Empty title="No prompt is kept">The agent has not started, or the logs were cleaned away.</Empty>;
  const newsAt = number > 1 ? prompt.indexOf('\n# Earlier attempts\n') : -1;
  if (newsAt < 0) return <pre class="output">{prompt}</pre>;
  return (
    <>
      <details class="box">
        <summary>The rules and the task</summary>
        <pre class="output">{prompt.slice(0, newsAt)}</pre>
      </details>
      <h3>What this retry was told</h3>
      <pre class="output">{prompt.slice(newsAt + 1)}</pre>
    </>
  );
}
