import { join } from 'node:path';
import { restOfAnswer, shownSections } from '../claim/sections.js';
import { type ReportTask, reportOn } from '../commands/report.js';
import { canBeAccepted, hasResult } from '../land/landing.js';
import { readTail } from '../process/read-tail.js';
import type { AttemptView } from '../publish/views.js';
import { revealBidi } from '../report/bidi.js';
import { plain } from '../report/markdown.js';
import { receiveLogs } from '../store/log-mirror.js';
import type { Project } from '../store/project.js';
import { findTask } from '../store/select.js';
import { type Attempt, type AttemptDetail, emptyDetail } from '../task/attempt.js';
import type { Sections } from '../task/claim.js';
import type { OwnerNote } from '../task/notes.js';
import { isSettled, type Task } from '../task/task.js';
import { logsFolder } from '../worktree/places.js';

const longestPromptBytes = 512 * 1024;

export type Action = 'land' | 'retry' | 'accept' | 'cancel' | 'drop';

/** All that is known of one task, but for its diff and its logs. */
export interface TaskInspection extends ReportTask {
  text: string;
  notes: OwnerNote[];
  /** The operations that its state allows. */
  actions: Action[];
  /** Whether `retry` with a note would go on from its work. */
  takesNote: boolean;
  attempts: AttemptInspection[];
}

export interface AttemptInspection
  extends AttemptView,
    Pick<AttemptDetail, 'finished' | 'checks' | 'validation' | 'errorTail'> {
  /** Null if the agent has said nothing. */
  claim: Partial<Sections> | null;
  /** What it said that the sections of `claim` do not hold. */
  aside: string;
  /** No file is `unreported` before the report has been read. */
  changes: (AttemptDetail['changes'][number] & { unreported: boolean })[];
  /** What the agent was told, redacted. Empty if it never started, or once the logs have been cleaned away. */
  prompt: string;
}

export async function inspectTask(project: Project, name: string): Promise<TaskInspection> {
  const task = await findTask(project.store, name);
  const [row] = (await reportOn(project, { tasks: [task.id] })).tasks;
  // The record and its row are two reads, and must show the same moment.
  if (row?.updatedAt !== task.updatedAt) return inspectTask(project, task.id);
  const records = await Promise.all(task.attempts.map((attempt) => recordOf(project, task, attempt)));
  const attempts = row.attempts.flatMap((view, index) => (records[index] ? [{ ...view, ...records[index] }] : []));
  const actions = actionsOn(task, row.landed);
  const takesNote =
    task.state.kind === 'completed' ? !task.supersededBy && task.cleaned !== 'dropped' : actions.includes('retry');
  return readable({
    ...row,
    text: await project.store.text(task.id),
    notes: task.notes ?? [],
    actions,
    takesNote,
    attempts,
  });
}

/** Any text of a record may have come from a program that printed for a terminal. */
function readable<Value>(record: Value): Value {
  return JSON.parse(
    JSON.stringify(record, (_, value) => (typeof value === 'string' ? plain(revealBidi(value)) : value)),
  );
}

async function recordOf(
  project: Project,
  { id }: Task,
  { number, clone, outcome }: Attempt,
): Promise<Omit<AttemptInspection, keyof AttemptView>> {
  const { repo, store } = project;
  const detail = (await store.detail(id, number)) ?? emptyDetail();
  const { answer, finished, checks, validation, errorTail } = detail;
  const claimed = new Set(detail.claimed);
  const isRead = detail.claim !== undefined || outcome === 'verified' || outcome === 'rejected';
  if (clone !== repo.clone) await receiveLogs(project, id, number);
  return {
    claim: detail.claim || answer.trim() ? shownSections(detail) : null,
    aside: restOfAnswer(detail),
    finished,
    changes: detail.changes.map((change) => ({ ...change, unreported: isRead && !claimed.has(change.path) })),
    checks,
    validation,
    errorTail,
    prompt: await readTail(join(logsFolder(repo, id, number), 'prompt.md'), longestPromptBytes),
  };
}

function actionsOn(task: Task, landed: boolean): Action[] {
  if (!isSettled(task)) return ['cancel'];
  if (task.state.kind === 'completed') return hasResult(task) && !landed ? ['land', 'drop'] : [];
  return canBeAccepted(task) ? ['retry', 'accept', 'drop'] : ['retry'];
}
