import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentFor } from '../agents/agents.js';
import { callsFile, loggedCalls } from '../agents/log.js';
import { describeEvent } from '../report/events.js';
import { plain } from '../report/markdown.js';
import { receiveLogs } from '../store/log-mirror.js';
import { type Project, withProject } from '../store/project.js';
import { attemptOf, type Selection, select } from '../store/select.js';
import type { Attempt } from '../task/attempt.js';
import { causeOf } from '../task/policy.js';
import { agentOf, isSettled, type Task } from '../task/task.js';
import { logsFolder } from '../worktree/places.js';

const pollMs = 200;
const order = [
  'setup',
  'prompt',
  'agent.log',
  'agent.',
  'agent',
  'teardown',
  'check-setup',
  'check',
  'review-setup',
  'reviewer',
  'repro',
  '',
];

export interface LogLine {
  id: string;
  attempt: number;
  /** The log's name, or `swarm` for the attempt's outcome. */
  source: string;
  text: string;
}

export interface LogsOptions extends Selection {
  onLine: (line: LogLine) => void;
  /** Go on until the tasks have settled. */
  follow?: boolean;
  attempt?: number;
  /** The agent's output as it was printed, and the prompt too. */
  raw?: boolean;
  signal?: AbortSignal;
}

/** Reads the redacted logs of set-up, the agent and the checks. */
export function logs(options: LogsOptions): Promise<void> {
  return withProject({ ...options, patient: options.follow }, async (project) => {
    let { tasks } = await select(project, options.tasks);
    const { attempt: only, follow, signal } = options;
    if (only !== undefined && !follow) for (const task of tasks) attemptOf(task, only);
    const offsets = new Map<string, number>();
    const ended = new Set<string>();
    for (;;) {
      for (const task of tasks) {
        for (const attempt of task.attempts) {
          const key = `${task.id}/${attempt.number}`;
          if (ended.has(key) || (only ?? attempt.number) !== attempt.number) continue;
          await readAttempt({ project, task, attempt, offsets }, options);
          if (attempt.outcome !== 'running') ended.add(key);
        }
      }
      const open = tasks.filter((task) => !isSettled(task));
      if (!follow || open.length === 0 || signal?.aborted) return;
      await sleep(pollMs);
      tasks = await project.store.getAll(open.map(({ id }) => id));
    }
  });
}

async function readAttempt(
  { project, task, attempt, offsets }: { project: Project; task: Task; attempt: Attempt; offsets: Map<string, number> },
  { onLine, raw }: LogsOptions,
): Promise<void> {
  const folder = logsFolder(project.repo, task.id, attempt.number);
  if (attempt.clone !== project.repo.clone) await receiveLogs(project, task.id, attempt.number);
  const emit = (source: string, text: string): void =>
    onLine({ id: task.id, attempt: attempt.number, source, text: plain(text) });
  const rank = (name: string): number => order.findIndex((start) => name.startsWith(start));
  const names = (await readdir(folder).catch(() => [])).filter((name) =>
    raw ? name !== callsFile : name.endsWith('.log'),
  );
  const calls = raw ? [] : await loggedCalls(folder, agentOf(task, attempt));
  for (const name of names.sort((a, b) => rank(a) - rank(b) || a.length - b.length || a.localeCompare(b))) {
    const call = calls.find((each) => name === `${each.name}.log`);
    const events = call && agentFor(call.agent).reader?.();
    for (const line of await newLines(join(folder, name), offsets, attempt.outcome !== 'running')) {
      const texts = events && line.startsWith('{') ? events(line).flatMap(describeEvent) : [line];
      for (const text of texts) emit(name.replace(/\.\w+$/, ''), text);
    }
  }
  if (attempt.outcome === 'running') return;
  emit('swarm', attempt.outcome === 'verified' ? 'verified' : `${attempt.outcome}: ${causeOf(attempt)}`);
}

async function newLines(file: string, offsets: Map<string, number>, complete: boolean): Promise<string[]> {
  const start = offsets.get(file) ?? 0;
  if (((await stat(file).catch(() => undefined))?.size ?? 0) <= start) return [];
  const bytes = await buffer(createReadStream(file, { start }));
  const end = complete ? bytes.length : bytes.lastIndexOf('\n') + 1;
  offsets.set(file, start + end);
  return end === 0 ? [] : bytes.toString('utf8', 0, end).replace(/\n$/, '').split('\n');
}
