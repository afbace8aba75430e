import { orphansAmong } from '../attempt/orphans.js';
import { parseDuration } from '../config/duration.js';
import { SwarmError } from '../error/swarm-error.js';
import { landedAmong } from '../land/landed.js';
import { hasResult } from '../land/landing.js';
import { currentHolds, waitingBranch } from '../land/last-landing.js';
import { unreadyNeeds } from '../land/unready-needs.js';
import { receiveLanding, syncRefs } from '../publish/branches.js';
import { filesIn, filesOf } from '../publish/status-files.js';
import { describeTask, type TaskView } from '../publish/views.js';
import { type AgentRecord, agentRecords } from '../report/agents.js';
import {
  type Assessment,
  assess,
  withHold,
  withLaterCopy,
  withRevision,
  withUnreadyNeed,
} from '../report/assessment.js';
import { byUrgency, type Report } from '../report/report.js';
import { totalsOf } from '../report/totals.js';
import { quoteWord } from '../shell/script.js';
import { acrossProjects, type Source } from '../store/across-projects.js';
import { readHolds } from '../store/holds.js';
import { type Project, withProject } from '../store/project.js';
import { type Selection, select } from '../store/select.js';
import { laterCopyOf, revisionOf } from '../store/successors.js';
import { type Look, lookForUndecided } from '../store/undecided.js';
import { pauseWait } from '../task/admission.js';
import type { Task } from '../task/task.js';
import { park } from '../task/transitions.js';

export interface ReportOptions extends Selection {
  /** Every task that changed within this time, such as `12h`, and anything unsettled. Default: the latest run, and all that needs a decision. */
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

export interface AgentsView {
  schema: 1;
  generatedAt: string;
  scope: string;
  agents: AgentRecord[];
}

/** One project's share of a report. */
type Part = Pick<ReportView, 'tasks' | 'landBranches'>;

type Landed = Awaited<ReturnType<typeof landedAmong>>;

type Scope = Pick<ReportOptions, 'tasks' | 'since'>;

/** The tasks to assess. Of a `Look`, only some are then shown. */
type Chosen = Look | { tasks: Task[] };

export async function report(options: ReportOptions = {}): Promise<ReportView> {
  requireOneScope(options);
  if (options.all) {
    const found = await acrossProjects(
      async (source) => partOf(source, await choose(source, options)),
      options.onNotice,
    );
    return viewOf(found, `${describeScope(options)}, in every project`);
  }
  return withProject(options, async (project) => {
    const chosen = await choose(project, options);
    const { tasks } = chosen;
    await syncRefs(project, tasks);
    const recent = 'isRecent' in chosen ? tasks.filter(chosen.isRecent) : tasks;
    const runs = new Set(project.store.shared ? recent.filter(hasResult).map((task) => task.run) : []);
    for (const run of runs) await receiveLanding(project, run);
    return viewOf([await partOf(project, chosen)], describeScope(options));
  });
}

/** How each agent and model did. Default: the last 30 days, since what still needs a decision is no fair sample. */
export async function reportAgents(options: ReportOptions = {}): Promise<AgentsView> {
  requireOneScope(options);
  const scope = options.tasks?.length ? options : { since: options.since ?? '30d' };
  const read = async (source: Source): Promise<{ task: Task; landed: boolean }[]> => {
    const { tasks } = await choose(source, scope);
    const landed: Landed = source.repo ? await landedAmong(source.repo, tasks) : new Map();
    return tasks.map((task) => ({ task, landed: landed.has(task.id) || task.cleaned === 'landed' }));
  };
  const readHere = async (project: Project): ReturnType<typeof read> => {
    if (project.store.shared) await syncRefs(project, (await choose(project, scope)).tasks);
    return read(project);
  };
  const tasks = options.all
    ? (await acrossProjects(read, options.onNotice)).flat()
    : await withProject(options, readHere);
  const words = describeScope(scope) + (options.all ? ', in every project' : '');
  return { schema: 1, generatedAt: new Date().toISOString(), scope: words, agents: agentRecords(tasks) };
}

function requireOneScope({ tasks, all, since }: ReportOptions): void {
  if (tasks?.length && (all || since !== undefined))
    throw new SwarmError('input', { message: 'Give either task names, or --since and --all' });
}

/** For a project that is open already. It changes no task and no ref, so it can be called often. */
export async function reportOn(project: Project, scope: Scope = {}): Promise<ReportView> {
  return viewOf([await partOf(project, await choose(project, scope))], describeScope(scope));
}

async function choose(source: Source, { tasks, since }: Scope): Promise<Chosen> {
  const { store } = source;
  if (since === undefined) return tasks?.length ? select(source, tasks) : lookForUndecided(source);
  const ms = parseDuration(since);
  if (ms === undefined) {
    throw new SwarmError('input', {
      message: `--since ${since} is not a length of time`,
      hint: 'For example: 12h, 3d',
    });
  }
  const changed = await store.idsBetween('updated', Date.now() - ms, Number.MAX_SAFE_INTEGER);
  return { tasks: await store.getAll([...new Set([...changed, ...(await store.idsIn('unsettled'))])]) };
}

async function partOf(source: Source, chosen: Chosen): Promise<Part> {
  const { repo, store } = source;
  const landed: Landed = repo ? await landedAmong(repo, chosen.tasks) : new Map();
  let rows = await rowsOf(source, chosen.tasks, landed);
  if ('remember' in chosen) {
    const open = new Set(rows.filter(({ standing }) => standing !== 'closed').map(({ id }) => id));
    const tips = [...landed.values()].flatMap((tip) => tip ?? []);
    await chosen.remember([...open].sort(), tips);
    const recent = new Set(chosen.tasks.filter(chosen.isRecent).map(({ id }) => id));
    rows = rows.filter(({ id }) => open.has(id) || recent.has(id));
  }
  const unlanded = rows.filter(({ landed }) => !landed).map(({ id }) => id);
  const waiting = repo && (await waitingBranch(repo, store, unlanded));
  return { tasks: rows, landBranches: waiting ? [{ ...waiting, command: fromAnywhere(source, waiting.command) }] : [] };
}

async function rowsOf(source: Source, tasks: Task[], landed: Landed): Promise<ReportTask[]> {
  const { name, repo, store } = source;
  const [holds, { paused }] = await Promise.all([currentHolds(store, tasks), readHolds(store)]);
  const unready = await unreadyNeeds(source, tasks);
  const orphans = await orphansAmong(store, tasks);
  // It takes a worker to note a pause, or another's death, in a task's record.
  const asItIs = (task: Task): Task => orphans.get(task.id) || (paused && park(pauseWait)(task)) || task;
  const inOrder = tasks.toSorted((a, b) => Date.parse(a.submittedAt) - Date.parse(b.submittedAt) || a.place - b.place);
  const rows = inOrder.map(asItIs).map(async (task) => {
    const alone = withUnreadyNeed(assess(task, landed.has(task.id)), unready.get(task.id));
    const own = withHold(alone, task.id, holds.get(task.id));
    const assessment = withRevision(withLaterCopy(own, await laterCopyOf(store, task)), await revisionOf(store, task));
    const files = repo ? filesOf(repo, task) : filesIn(task.origin.checkout, task);
    const next = repo && assessment.next ? fromAnywhere(source, assessment.next) : null;
    return { ...describeTask(task, files), project: name, run: task.run, ...assessment, next };
  });
  return Promise.all(rows);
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
  return since === undefined
    ? 'The latest run and all that needs a decision'
    : `The last ${since.trim()} and anything unsettled`;
}
