import type { Settings } from '../../config/settings.js';
import { secretValues } from '../../redact/known-secrets.js';
import { createRedactor } from '../../redact/redact.js';
import { assess, withUnreadyNeed } from '../../report/assessment.js';
import { plain } from '../../report/markdown.js';
import { byUrgency, type Row } from '../../report/report.js';
import { type Totals, totalsOf } from '../../report/totals.js';
import type { RunLanding } from '../../store/runs.js';
import { type FailureReason, resultBranch, type TaskSummary } from '../../task/task.js';
import { reachableDestinations } from './destinations.js';
import { digestText, taskText } from './text.js';

/** What the JSON webhook gets. Slack gets its `text`. */
export type Notice = News & {
  schema: 1;
  /** The same if it has to be sent again. */
  id: string;
  at: string;
  project: string | null;
  text: string;
};

export function noticeOf(id: string, project: string | null, raw: News, label = project): Notice {
  const redact = createRedactor([...secretValues(process.env), ...reachableDestinations().map(({ url }) => url)]);
  // Before the text is made, since a secret that was clipped is no longer recognised.
  const redactStrings = (_key: string, value: unknown): unknown => (typeof value === 'string' ? redact(value) : value);
  const news: News = JSON.parse(JSON.stringify(raw), redactStrings);
  return { schema: 1, id, at: new Date().toISOString(), project, text: textOf(news, label), ...news };
}

function textOf(news: News, project: string | null): string {
  if (news.event === 'task') return taskText(news.task);
  return news.event === 'run' ? digestText(news, project) : plain(news.message);
}

export type News =
  { event: 'task'; run: string | null; task: Row } | RunNews | { event: 'alert' | 'error'; message: string };

export interface RunNews {
  event: 'run';
  run: string;
  /** Failures first. */
  tasks: Row[];
  totals: Totals;
  landing: RunLanding | null;
}

export function runNews(
  run: string,
  tasks: TaskSummary[],
  landing: RunLanding | null,
  unreadyNeeds?: Map<string, TaskSummary>,
): RunNews {
  const failuresFirst = (a: Row, b: Row): number => Number(b.state === 'failed') - Number(a.state === 'failed');
  const rows = tasks
    .map((task) => withUnreadyNeed(rowOf(task), unreadyNeeds?.get(task.id)))
    .sort((a, b) => failuresFirst(a, b) || byUrgency(a, b));
  return { event: 'run', run, tasks: rows, totals: totalsOf(rows), landing };
}

export function rowOf(task: TaskSummary): Row {
  const { id, name, title, state } = task;
  const reason = state.kind === 'failed' ? state.reason : null;
  const proof = state.kind === 'completed' ? state.proof : null;
  return { id, name, title, state: state.kind, reason, proof, branch: resultBranch(task) ?? null, ...assess(task) };
}

/** One cause can end any number of tasks for these reasons, all at once. */
const massFailures: FailureReason[] = ['cancelled', 'deadline', 'budget', 'blocked', 'setup_failed'];

export function getsMessage({ state }: TaskSummary, notify: Settings['notify']): boolean {
  return notify === 'each' || (notify === 'failures' && state.kind === 'failed');
}

/** A run of one task gets a digest only if that says more than the task's own message. */
export function getsDigest(size: number, { notify, land }: Pick<Settings, 'notify' | 'land'>): boolean {
  return size > 1 || land !== false || notify === 'digest';
}

export function massFailureOf({ state }: TaskSummary): FailureReason | undefined {
  return state.kind === 'failed' && massFailures.includes(state.reason) ? state.reason : undefined;
}
