import { SwarmError } from '../error/swarm-error.js';
import { diffText } from '../git/compare.js';
import { findCommit } from '../git/refs.js';
import { diffRedactor } from '../publish/diff-redactor.js';
import { withProject } from '../store/project.js';
import { attemptOf, type Selection, select } from '../store/select.js';
import { receiveWork } from '../store/transfer.js';
import { firstStart, latestWork } from '../task/task.js';

export interface DiffOptions extends Selection {
  /** Default: the result, or the last snapshot. */
  attempt?: number;
  /** For a revision: only what changed since the result that it revises. */
  sinceLast?: boolean;
  stat?: boolean;
  /** Leaves secrets in, and adds `base64`. */
  raw?: boolean;
}

export interface TaskDiff {
  id: string;
  /** The commit that `text` starts from. */
  base: string;
  /** Null if no attempt has left anything yet. */
  commit: string | null;
  text: string;
  /** Whether `text` differs from git's bytes: a secret is hidden, or a file is not UTF-8. */
  altered: boolean;
  /** With `raw`: the exact bytes. */
  base64?: string;
}

/** What each task changed, against its pinned base. */
export function diff(options: DiffOptions = {}): Promise<{ schema: 1; diffs: TaskDiff[] }> {
  return withProject(options, async (project) => {
    const diffs: TaskDiff[] = [];
    const { tasks } = await select(project, options.tasks);
    const first = options.sinceLast && options.tasks?.length ? tasks.find(({ revises }) => !revises) : undefined;
    if (first) throw new SwarmError('input', { message: `${first.id} is no revision, so it has no earlier result` });
    for (const task of tasks.filter(({ revises }) => revises || !options.sinceLast)) {
      const base = options.sinceLast ? firstStart(task) : task.base;
      const missing = await receiveWork(project, task);
      const commit =
        options.attempt === undefined ? latestWork(task) : attemptOf(task, options.attempt).snapshot?.commit;
      if (missing && commit && !(await findCommit(project.repo, commit)))
        throw new SwarmError('missing', { message: `${task.id}: ${missing}` });
      const format = options.stat ? 'stat' : 'patch';
      const bytes = Buffer.from(commit ? await diffText(project.repo, base, commit, format, 'latin1') : '', 'latin1');
      const text = options.raw ? bytes.toString() : (await diffRedactor(project.repo, task))(bytes.toString());
      const exact = options.raw && { base64: bytes.toString('base64') };
      const altered = !bytes.equals(Buffer.from(text));
      diffs.push({ id: task.id, base, commit: commit ?? null, text, altered, ...exact });
    }
    return { schema: 1, diffs };
  });
}
