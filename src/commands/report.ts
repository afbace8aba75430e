import { parseDuration } from '../config/duration.js';
import { SwarmError } from '../error/swarm-error.js';
import { landedAmong } from '../land/landed.js';
import { hasResult } from '../land/landing.js';
import { currentHolds, waitingBranch } from '../land/last-landing.js';
import { unreadyNeeds } from '../land/unready-needs.js';
import { receiveLanding, syncRefs } from '../publish/branches.js';
import { filesIn, filesOf } from '../publish/status-files.js';
import { describeTask, type TaskView } from '../publish/views.js';
import { type Assessment, assess } from '../report/assessment.js';
import { withHold, withUnreadyNeed } from '../report/hold.js';
import { byUrgency, type Report } from '../report/report.js';
import { totalsOf } from '../report/totals.js';
import { quoteWord } from '../shell/script.js';
import { acrossProjects, type Source } from '../store/across-projects.js';
import { readHolds } from '../store/holds.js';
import { type Project, withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { pauseWait } from '../task/admission.js';
import type { Task } from '../task/task.js';
import { park } from '../task/transitions.js';

export interface ReportOptions extends Selection {
  /** Every task that changed within this time, such as `12h`, and anything unsettled. */
  since?: string;
  /** Every project on this Redis. */
  all?: boolean;
}

export interface ReportTask extends TaskView, Assessment {
  project: string;
  run: string;
}

/** Its tasks are in the order in which they need attention. */
export interface ReportView extends Report<ReportTask> {
  schema: 1;
  tasks: ReportTask[];
}

/** One project's share of a report. */
type Part = Pick<ReportView, 'tasks' | 'landBranches'>;

type Scope = Pick<ReportOptions, 'tasks' | 'since'>;

export async function report(options: ReportOptions = {}): Promise<ReportView> {
  if (options.tasks?.length && (options.all || options.since !== undefined)) {
    throw new SwarmError('input', { message: 'Give either task names, or --since and --all' });
  }
  if (options.all) {
    const found = await acrossProjects(
      async (source) => partOf(source, await choose(source, options)),
      options.onNotice,
    );
    return viewOf(found, `${describeScope(options)}, in every project`);
  }
  return withProject(options, async (project) => {
    const tasks = await choose(project, options);
    await syncRefs(project, tasks);
    const runs = new Set(project.store.shared ? tasks.filter(hasResult).map((task) => task.run) : []);
    for (const run of runs) await receiveLanding(project, run);
    return viewOf([await partOf(project, tasks)], describeScope(options));
  });
}

/** For a project that is open already. It only reads, so it can be called often. */
export async function reportOn(project: Project, scope: Scope = {}): Promise<ReportView> {
  return viewOf([await partOf(project, await choose(project, scope))], describeScope(scope));
}

async function choose({ store }: Source, { tasks, since }: Scope): Promise<Task[]> {
  if (since === undefined) return (await select({ store }, tasks)).tasks;
  const ms = parseDuration(since);
  if (ms === undefined) {
    throw new SwarmError('input', {
      message: `--since ${since} is not a length of time`,
      hint: 'For example: 12h, 3d',
    });
  }
  const changed = await store.idsBetween('updated', Date.now() - ms, Number.MAX_SAFE_INTEGER);
  return store.getAll([...new Set([...changed, ...(await store.idsIn('unsettled'))])]);
}

async function partOf(source: Source, tasks: Task[]): Promise<Part> {
  const { repo, store } = source;
  const rows = await rowsOf(source, tasks);
  const unlanded = rows.filter(({ landed }) => !landed).map(({ id }) => id);
  const waiting = repo && (await waitingBranch(repo, store, unlanded));
  return { tasks: rows, landBranches: waiting ? [{ ...waiting, command: fromAnywhere(source, waiting.command) }] : [] };
}

async function rowsOf(source: Source, tasks: Task[]): Promise<ReportTask[]> {
  const { name, repo, store } = source;
  const [landed, holds, { paused }] = await Promise.all([
    repo && landedAmong(repo, tasks),
    currentHolds(store, tasks),
    readHolds(store),
  ]);
  const unready = await unreadyNeeds(source, tasks);
  // It takes a worker to note a pause in a task's record.
  const asItIs = (task: Task): Task => (paused && park(pauseWait)(task)) || task;
  const inOrder = tasks.toSorted((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt) || a.place - b.place);
  return inOrder.map(asItIs).map((task) => {
    const assessment = withHold(
      withUnreadyNeed(assess(task, landed?.has(task.id)), unready.get(task.id)),
      task.id,
      holds.get(task.id),
    );
    const files = repo ? filesOf(repo, task) : filesIn(task.origin.checkout, task);
    const next = repo && assessment.next ? fromAnywhere(source, assessment.next) : null;
    return { ...describeTask(task, files), project: name, run: task.run, ...assessment, next };
  });
}

/** swarm and git both take `-C`. */
function fromAnywhere({ folder }: Source, command: string): string {
  return folder === undefined ? command : command.replace(' ', () => ` -C ${quoteWord(folder)} `);
}

function viewOf(parts: Part[], scope: string): ReportView {
  const tasks = parts.flatMap((part) => part.tasks);
  const landBranches = parts.flatMap((part) => part.landBranches);
  const generatedAt = new Date().toISOString();
  return { schema: 1, generatedAt, scope, tasks: tasks.toSorted(byUrgency), totals: totalsOf(tasks), landBranches };
}

function describeScope({ tasks, since }: Scope): string {
  if (tasks?.length) return 'The tasks named';
  return `${since === undefined ? 'The latest run' : `The last ${since.trim()}`} and anything unsettled`;
}
