import { SwarmError } from '../error/swarm-error.js';
import type { Completed } from '../land/landing.js';
import type { Skipped } from '../publish/views.js';
import type { Project } from '../store/project.js';
import { successorOf } from '../store/successors.js';
import type { Submission } from '../store/task-store.js';
import { resolveNeeds } from '../task/needs.js';
import { originOf } from '../task/origin.js';
import { fingerprintOf, pathOf, reasonToQueue, reasonToSkip } from '../task/resubmission.js';
import type { TaskSpec } from '../task/spec.js';
import { changedSomething, type FailureReason, isSettled, newId, newTask, type Task } from '../task/task.js';
import type { Prepared } from './prepare.js';
import { planRevision, type WantedChange } from './revision.js';

/** What a submit would do, given the earlier ones. */
export interface RunPlan {
  submissions: Submission[];
  /** Why each is queued, by its name. */
  reasons: Record<string, string>;
  skipped: Skipped[];
  /** The unsettled tasks that skipped files had already become. */
  pending: Task[];
}

export async function planRun(project: Project, prepared: Prepared): Promise<RunPlan> {
  const { entries, github, force, until, config } = prepared;
  const { repo, store } = project;
  const plan: RunPlan = { submissions: [], reasons: {}, skipped: [...(github?.skipped ?? [])], pending: [] };
  const shared = { run: newId('run'), origin: originOf(repo), until };
  const specs = entries.map(({ spec }) => spec);
  const graph = resolveNeeds(specs, await earlierNames(project, specs));
  const fingerprints = specs.map((spec) => fingerprintOf(spec, repo.cwd));
  const history = await Promise.all(fingerprints.map((fingerprint) => store.lastSubmittedAs(fingerprint)));

  const ids = new Map<string, string>();
  for (const [place, { spec, ...base }] of entries.entries()) {
    const [fingerprint = '', earlier] = [fingerprints[place], history[place]];
    const why = earlier && !force ? reasonToSkip(spec, earlier) : undefined;
    if (earlier && why !== undefined) {
      ids.set(spec.name, (await successorOf(store, earlier)).id);
      plan.skipped.push({ file: spec.file, why });
      if (!isSettled(earlier)) plan.pending.push(earlier);
      continue;
    }
    const task = newTask(
      { ...spec, title: project.redact(spec.title) },
      { ...shared, ...base, place, replaces: await lastCopy(project, spec, earlier) },
    );
    ids.set(spec.name, task.id);
    plan.reasons[spec.name] = reasonToQueue(spec, earlier, force);
    plan.submissions.push({ task, text: spec.text, fingerprint, earlier: earlier?.id });
  }
  for (const { task } of plan.submissions) {
    const needs = (graph.get(task.name) ?? []).map((need) =>
      'id' in need ? resultNamed(project, need.id) : ids.get(need.name),
    );
    task.needs = (await Promise.all(needs)).flatMap((id) => id ?? []);
  }
  for (const [id, changes] of await unmadeChanges(project, github?.changes ?? [], plan)) {
    const task = await store.get(id);
    try {
      const revision = await planRevision(project, task as Completed, changes.map(({ text }) => text).join('\n\n'));
      const settings = { ...revision.task.settings, runBudget: config.settings.runBudget };
      const place = entries.length + plan.submissions.length;
      Object.assign(revision.task, { run: shared.run, until, settings, place });
      plan.submissions.push({ ...revision, also: changes.map(({ key, earlier }) => ({ fingerprint: key, earlier })) });
      plan.reasons[task.name] = 'its pull request has new feedback';
    } catch (error) {
      if (!(error instanceof SwarmError)) throw error;
      plan.skipped.push({ file: task.file, why: `its feedback is left for later: ${error.problems[0]?.message}` });
    }
  }
  return plan;
}

/** A revision that failed for one of these never got to the feedback, so it is queued anew. */
const cutShort: FailureReason[] = ['deadline', 'lost', 'setup_failed'];

type Unmade = WantedChange & Pick<Submission, 'earlier'>;

/** The changes that no revision has taken up, by task. Earlier revisions go into the plan as pending or skipped. */
async function unmadeChanges(
  { store }: Project,
  wanted: WantedChange[],
  plan: RunPlan,
): Promise<Map<string, Unmade[]>> {
  const byTask = new Map<string, Unmade[]>();
  const seen = new Set<string>();
  for (const change of wanted) {
    const made = await store.lastSubmittedAs(change.key);
    if (!made || (made.state.kind === 'failed' && cutShort.includes(made.state.reason))) {
      byTask.set(change.id, [...(byTask.get(change.id) ?? []), { ...change, earlier: made?.id }]);
      continue;
    }
    if (seen.has(made.id)) continue;
    seen.add(made.id);
    if (!isSettled(made)) plan.pending.push(made);
    if (made.state.kind === 'failed' && (await store.latestNamed(made.name)) === made.id)
      plan.skipped.push({ file: made.file, why: `its revision ended as ${made.state.reason}: swarm retry ${made.id}` });
  }
  return byTask;
}

async function earlierNames({ store }: Project, specs: TaskSpec[]): Promise<Map<string, string>> {
  const wanted = [...new Set(specs.flatMap(({ settings }) => settings.needs))];
  if (wanted.length === 0) return new Map();
  const isId = await Promise.all(wanted.map((need) => store.has(need)));
  const byId = wanted.filter((_, index) => isId[index]).map((id): [string, string] => [id, id]);
  return new Map([...(await store.taskIdsBy('names')), ...byId]);
}

/** A name finds its latest task. If that is a revision that failed, the result that it left standing is meant. */
async function resultNamed({ store }: Project, id: string): Promise<string> {
  const { state, revises } = await store.get(id);
  return state.kind === 'failed' && revises ? revises.id : id;
}

/** The earlier run of a `repeat` task, whose result the new run replaces. It must come from the same path. */
async function lastCopy({ repo, store }: Project, spec: TaskSpec, sameText?: Task): Promise<string | undefined> {
  const id = spec.settings.repeat ? await store.latestNamed(spec.name) : null;
  if (id === null) return undefined;
  const named = await store.get(id);
  const last = pathOf(named.file, named.origin.checkout) === pathOf(spec.file, repo.cwd) ? named : sameText;
  if (!last?.settings.repeat) return undefined;
  return isSettled(last) && !changedSomething(last) ? last.replaces : last.id;
}
