import { basename } from 'node:path';
import { Hono } from 'hono';
import { z } from 'zod';
import { diff } from '../commands/diff.js';
import { type ReportTask, type ReportView, reportOn } from '../commands/report.js';
import { changesBetween } from '../git/compare.js';
import { lineUp } from '../land/line-up.js';
import { chooseNamed } from '../land/selection.js';
import { diffRedactor } from '../publish/diff-redactor.js';
import { type Section, sectionsOf } from '../report/report.js';
import type { Project } from '../store/project.js';
import { select } from '../store/select.js';
import { liveWorkers } from '../store/workers.js';
import { type FileDiff, fileDiffs } from './file-diffs.js';
import { inspectTask } from './inspect.js';
import { strandedAmong } from './offers.js';
import { optionsOf, readyProject, type Session } from './session.js';

export const attemptParams = z.object({ id: z.string(), attempt: z.coerce.number().int().positive() });

/** The report, as the page lays it out. */
export interface Night extends Pick<ReportView, 'totals' | 'landBranches'> {
  repository: string;
  workers: number;
  /** The ids of the results that cannot land, for want of what they build on. */
  stranded: string[];
  sections: Section<ReportTask>[];
}

/** Posted, since a thousand ids do not fit in an address. */
const lineUpBody = z.strictObject({ tasks: z.array(z.string()).min(1), onto: z.string().optional() });

/** All that a landing of some tasks would try, with the ids of what each needs. */
export type LineUp = { id: string; name: string; needs: string[] }[];

/** The requests that only read. */
export function viewRoutes(session: Session): Hono {
  return new Hono()
    .get('/night', async (context) => {
      const project = readyProject(session);
      const { tasks, totals, landBranches } = await reportOn(project, { since: context.req.query('since') });
      const workers = (await liveWorkers(project.store)).length;
      const repository = basename(project.repo.cwd);
      const doubted = tasks.filter(({ standing }) => standing === 'held' || standing === 'review').map(({ id }) => id);
      const stranded = await strandedAmong(project.store, doubted);
      const sections = sectionsOf(tasks);
      return context.json({ repository, workers, stranded, totals, landBranches, sections } satisfies Night);
    })
    .post('/line-up', async (context) =>
      context.json(await lineUpOf(readyProject(session), lineUpBody.parse(await context.req.json().catch(() => {})))),
    )
    .get('/tasks/:id', async (context) =>
      context.json(await inspectTask(readyProject(session), context.req.param('id'))),
    )
    .get('/tasks/:id/attempts/:attempt/diff', async (context) =>
      context.json(
        await filesOf(session, attemptParams.parse(context.req.param()), context.req.query('since') === 'last'),
      ),
    );
}

/** `sinceLast`, which is `?since=last`, is for a task that has `revises`. */
async function filesOf(
  session: Session,
  { id, attempt }: z.infer<typeof attemptParams>,
  sinceLast: boolean,
): Promise<FileDiff[]> {
  const [found] = (await diff({ ...optionsOf(session), tasks: [id], attempt, sinceLast, raw: true })).diffs;
  const [task] = (await select(session.project, [id])).tasks;
  if (!found?.commit || !task) return [];
  const { repo } = session.project;
  return fileDiffs(found.text, await changesBetween(repo, found.base, found.commit), await diffRedactor(repo, task));
}

async function lineUpOf(project: Project, { tasks, onto }: z.infer<typeof lineUpBody>): Promise<LineUp> {
  const choice = await chooseNamed(project.repo, (await select(project, tasks)).tasks, onto);
  const { entries } = await lineUp(project, choice, { all: true });
  return entries.map(({ id, task, needs }) => ({ id, name: task.name, needs: needs.map((need) => need.id) }));
}
