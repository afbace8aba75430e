import { agentsOf } from '../config/agents.js';
import { wantedDestinations } from '../publish/notices/destinations.js';
import { pingHeartbeat } from '../publish/notices/post.js';
import { withPublisher } from '../publish/publisher.js';
import { writeRows } from '../store/documents.js';
import { readHolds } from '../store/holds.js';
import { type Project, registerProject } from '../store/project.js';
import type { Submission } from '../store/task-store.js';
import { sendBase } from '../store/transfer.js';
import { describeHold, holdKey } from '../task/hold.js';
import type { Task } from '../task/task.js';
import { retry } from '../task/transitions.js';
import { enqueue } from '../worker/queue.js';
import { reviveDependents } from '../worker/settled.js';
import { planRun, type RunPlan } from './plan-run.js';
import type { Prepared } from './prepare.js';

export interface Submitted extends Omit<RunPlan, 'submissions' | 'reasons'> {
  run: string | null;
  tasks: Task[];
}

export async function addRun(project: Project, prepared: Prepared): Promise<Submitted> {
  const answered = await takeFromGitHub(project, prepared);
  // Decided again if another submit, such as an overlapping cron job, gets in first.
  for (;;) {
    const { submissions, skipped, ...plan } = await planRun(project, prepared);
    const pending = [...new Map([...answered, ...plan.pending].map((task) => [task.id, task])).values()];
    const tasks = submissions.map(({ task }) => task);
    if (tasks.length > 0 && !(await queueRun(project, submissions))) continue;
    for (const note of [...prepared.notes, ...noCheckNote(tasks)]) project.notice(note);
    await reportHolds(project, [...tasks, ...pending]);
    await pingHeartbeat(prepared.config.settings.heartbeatUrl, project.notice);
    return { run: tasks[0]?.run ?? null, tasks, skipped, pending };
  }
}

/** Retries the tasks whose question has an answer, and gives them. Publishing also sends the comments that are due. */
async function takeFromGitHub(project: Project, { github }: Prepared): Promise<Task[]> {
  if (!github) return [];
  await writeRows(project.store, 'approved-issues', github.approvals);
  return withPublisher(project, async (publisher) => {
    const queued: Task[] = [];
    for (const { id, round, text } of github.answers) {
      const task = await publisher.record(id, (asking) => (asking.round === round ? retry(text)(asking) : undefined));
      if (!task) continue;
      project.notice(`${task.name} has its answer from ${task.file}`);
      queued.push(task, ...(await reviveDependents(publisher, [task])));
    }
    return queued;
  });
}

/** Stores the tasks of one run, and gives them their jobs. False if an id is taken or another submit got in between. */
export async function queueRun(project: Project, submissions: Submission[]): Promise<boolean> {
  const { store } = project;
  const tasks = submissions.map(({ task }) => task);
  // Records where notices go, so that a worker that lacks those URLs queues its notices too.
  await wantedDestinations(store);
  for (const commit of new Set(tasks.map(({ pinned }) => pinned))) await sendBase(project, commit);
  if (new Set(tasks.map(({ id }) => id)).size < tasks.length || !(await store.add(submissions))) return false;
  await Promise.all([enqueue(store, tasks), registerProject(project)]);
  return true;
}

export function noCheckNote(tasks: Task[]): string[] {
  const names = tasks.filter(({ settings }) => settings.checks.length === 0).map(({ name }) => name);
  const some = `${names.slice(0, 10).join(', ')}${names.length > 10 ? ` and ${names.length - 10} more` : ''}`;
  const fix = 'Add `verify` to the task, or run swarm init';
  return names.length === 0 ? [] : [`With no check, the best that a task can end is "unchecked": ${some}. ${fix}`];
}

/** Without this alert, a paused queue or an expired login would hold up the new tasks all night unnoticed. */
async function reportHolds(project: Project, tasks: Task[]): Promise<void> {
  const { paused, agents } = await readHolds(project.store);
  const wanted = new Set(tasks.flatMap(({ settings }) => agentsOf(settings).map(({ name }) => name)));
  const held = [...agents].filter(([name, { until }]) => until === undefined && wanted.has(name));
  const alerts = new Map(held.map(([name, hold]) => [holdKey(name, hold), describeHold(name, hold)]));
  if (paused && tasks.length > 0) alerts.set('paused', 'The queue is paused. Go on with: swarm resume');
  if (alerts.size === 0) return;
  await withPublisher(project, (publisher) =>
    Promise.all([...alerts].map(([key, text]) => publisher.alert(key, text))),
  );
}
