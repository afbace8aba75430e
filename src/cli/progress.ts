import type { TaskView } from '../publish/views.js';
import { oneLine, plain } from '../report/markdown.js';
import { effort, headline, stateOf, table, totals, waitLine } from './task-lines.js';
import { isTerminal, say, stderrColors } from './terminal.js';

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const stopping = 'Stopping: saving the work in hand. A second signal exits at once.';

export interface Progress {
  onChange(task: TaskView): void;
  onNotice(message: string): void;
  onStop(): void;
  close(): void;
}

/** The little that is kept of every task, since a worker runs for months. */
interface Seen extends Pick<TaskView, 'state' | 'step'> {
  waitsOn?: string;
  begun: number;
  ended: number;
}

/** On a terminal, a live line for each task in hand. Otherwise one plain line for each change. */
export async function showProgress(): Promise<Progress> {
  const seen = new Map<string, Seen>();
  const open = new Map<string, TaskView>();
  const remember = (task: TaskView): Seen | undefined => {
    const { id, state, step, waiting, attempts } = task;
    const before = seen.get(id);
    const ended = attempts.filter(({ outcome }) => outcome !== 'running').length;
    seen.set(id, { state, step, waitsOn: waiting?.on, begun: attempts.length, ended });
    if (state === 'queued' || state === 'running') open.set(id, task);
    else open.delete(id);
    return before;
  };
  // A terminal that reports no size, as under some containers, has no room to draw in.
  if (!isTerminal(process.stderr) || !process.stderr.rows) {
    return {
      onChange: (task) => {
        const before = remember(task);
        const started =
          task.state === 'running' && (before?.begun !== task.attempts.length || before.step !== task.step);
        for (const line of news(before, task)) say(line);
        if (started) say(`${headline(task, stderrColors)}: attempt ${task.attempts.length}, ${task.step}`);
      },
      onNotice: (message) => say(plain(message)),
      onStop: () => say(stopping),
      close: () => {},
    };
  }

  const live = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
  const draw = (): void => void (seen.size > 0 && live(board([...open.values()], [...seen.values()]).join('\n')));
  const above = (lines: string[]): void => {
    if (lines.length === 0) return;
    live.clear();
    say(lines.join('\n'));
    draw();
  };
  const timer = setInterval(draw, 100);
  return {
    onChange: (task) => above(news(remember(task), task)),
    onNotice: (message) => above([plain(message)]),
    onStop: () => above([stopping]),
    close: () => {
      clearInterval(timer);
      seen.clear();
      live.clear();
    },
  };
}

/** The attempts that have ended since `before`, and the task's end. */
function news(before: Seen | undefined, task: TaskView): string[] {
  if (before === undefined) return [];
  const setbacks = task.attempts
    .slice(before.ended)
    .filter(({ cause }) => cause !== null)
    .map(
      ({ number, outcome, cause }) =>
        `${stderrColors.yellow('!')} ${oneLine(task.name)}: attempt ${number} ${outcome.replace('_', ' ')}: ${oneLine(cause ?? '')}`,
    );
  const settled = before.state !== task.state && (task.state === 'completed' || task.state === 'failed');
  const held = task.waiting && task.waiting.on !== before.waitsOn && !['needs', 'lock'].includes(task.waiting.on);
  const waits = held && task.waiting ? [`${headline(task, stderrColors)}: ${waitLine(task.waiting)}`] : [];
  return [...setbacks, ...waits, ...(settled ? [`${headline(task, stderrColors)}: ${stateOf(task)}`] : [])];
}

function board(tasks: TaskView[], all: Seen[]): string[] {
  const spinner = stderrColors.cyan(frames[Math.floor(Date.now() / 100) % frames.length] ?? '');
  const open = ['running', 'queued'].flatMap((state) => tasks.filter((task) => task.state === state));
  const title = (task: TaskView): string =>
    task.state === 'running' ? `${spinner} ${oneLine(task.name, 40)}` : headline(task, stderrColors);
  const room = Math.max(3, process.stderr.rows - 4);
  const rows = open.slice(0, room).map((task) => [title(task), stateOf(task), effort(task)]);
  return [...table(rows), stderrColors.dim(totals(all))];
}
