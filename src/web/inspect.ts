import { join } from 'node:path';
import { restOfAnswer, shownSections } from '../claim/sections.js';
import { strandedBy } from '../commands/drop.js';
import { type ReportTask, reportOn } from '../commands/report.js';
import { readTail } from '../process/read-part.js';
import type { AttemptView } from '../publish/views.js';
import { revealBidi } from '../report/bidi.js';
import { plain } from '../report/markdown.js';
import { receiveLogs } from '../store/log-mirror.js';
import type { Project } from '../store/project.js';
import { findTask } from '../store/select.js';
import { predecessorOf } from '../store/successors.js';
import { type Attempt, type AttemptDetail, emptyDetail } from '../task/attempt.js';
import type { Sections } from '../task/claim.js';
import type { OwnerNote } from '../task/notes.js';
import type { Task } from '../task/task.js';
import { logsFolder } from '../worktree/places.js';
import { type Action, actionsOn, isAcceptable } from './offers.js';

const longestPromptBytes = 512 * 1024;

/** All that is known of one task, but for its diff and its logs. */
export interface TaskInspection extends ReportTask {
  text: string;
  notes: OwnerNote[];
  actions: Action[];
  /** Whether `retry` with a note would go on from its work. */
  takesNote: boolean;
  /** The names of the tasks that could neither start nor land without it. */
  dependents: string[];
  /** The id of the result that would stand again without it. */
  predecessor: string | null;
  /** Brings its work back, if it was dropped. */
  droppedCommit: string | null;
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
  acceptable: boolean;
}

export async function inspectTask(project: Project, name: string): Promise<TaskInspection> {
  const task = await findTask(project.store, name);
  const [row] = (await reportOn(project, { tasks: [task.id] })).tasks;
  // The record and its row are two reads, and must show the same moment.
  if (row?.updatedAt !== task.updatedAt) return inspectTask(project, task.id);
  const records = await Promise.all(task.attempts.map((attempt) => recordOf(project, task, attempt)));
  const attempts = row.attempts.flatMap((view, index) => (records[index] ? [{ ...view, ...records[index] }] : []));
  const actions = await actionsOn(project, task, row);
  const dependents = row.landed || task.supersededBy ? [] : await strandedBy(project, [task]);
  return readable({
    ...row,
    text: await project.store.text(task.id),
    notes: task.notes ?? [],
    actions,
    takesNote: actions.some((action) => action === 'answer' || action === 'retry' || action === 'revise'),
    dependents: dependents.map((dependent) => dependent.name),
    predecessor: (await predecessorOf(project.store, task))?.id ?? null,
    droppedCommit: task.droppedCommit ?? null,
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
  attempt: Attempt,
): Promise<Omit<AttemptInspection, keyof AttemptView>> {
  const { repo, store } = project;
  const { number, clone, outcome } = attempt;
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
    acceptable: isAcceptable(attempt),
    prompt: await readTail(join(logsFolder(repo, id, number), 'prompt.md'), longestPromptBytes),
  };
}
