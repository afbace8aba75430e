import { parse } from 'node:path';
import type { Problem } from '../../error/swarm-error.js';
import { oneLine } from '../../report/markdown.js';
import { resolveNeeds } from '../../task/needs.js';
import { isBystander } from '../files/find-files.js';
import { gather } from '../files/gather.js';
import type { Project } from '../files/parse-task.js';
import type { Answer, Fault } from './answer.js';
import { type TaskFile, taskFile } from './task-file.js';

const mostTasks = 500;
const validName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,59}$/u;
/** An agent would take AGENTS.md or CLAUDE.md as its instructions. */
const instructions = /^(?:agents|claude|gemini)$/i;

export interface Step extends TaskFile {
  /** 1 if it needs no task, and else one more than the latest task that it needs. */
  step: number;
}

/** A plan's errors, and its files: in the order in which they can run, if it has none. `existing` is in their folder. */
export async function checkPlan(
  { tasks, questions }: Answer,
  project: Project,
  existing: string[],
): Promise<{ files: Step[]; errors: Fault[] }> {
  if (tasks.length > mostTasks) return refused([{ message: `the plan has more than ${mostTasks} tasks` }]);
  if (tasks.length === 0 && questions.join('').trim() === '')
    return refused([{ message: 'the plan has no task and no question' }]);
  const problems: Problem[] = [];
  const taken = new Map(existing.map((file) => [folded(parse(file).name), `the file ${file}, which exists`]));
  const files: TaskFile[] = [];
  for (const draft of tasks) {
    const name = draft.name.normalize('NFC');
    const own: Problem[] = nameFaults(name, taken.get(folded(name))).map((message) => ({ message }));
    taken.set(folded(name), 'another task of the plan');
    // A task with a fault still counts as a need of the others.
    const standIn = { name, title: 'title', text: 'text', needs: [], scope: [], verify: [] };
    const file = await gather(own, () => taskFile({ ...draft, name }, project));
    files.push(file ?? (await taskFile(standIn, project)));
    problems.push(...own.map(({ message }) => ({ file: name, message })));
  }
  const specs = files.map(({ spec }) => spec);
  const graph = await gather(problems, () => resolveNeeds(specs, new Map()));
  if (graph === undefined || problems.length > 0) return refused(problems, files);

  const steps = new Map<string, number>();
  const stepOf = (name: string): number => {
    const needs = (graph.get(name) ?? []).flatMap((need) => ('name' in need ? need.name : []));
    const step = steps.get(name) ?? 1 + Math.max(0, ...needs.map(stepOf));
    steps.set(name, step);
    return step;
  };
  const ordered = files.map((file) => ({ ...file, step: stepOf(file.spec.name) })).sort((a, b) => a.step - b.step);
  return { files: ordered, errors: [] };
}

function nameFaults(name: string, owner: string | undefined): string[] {
  if (!validName.test(name)) return ['a name has up to 60 letters, digits, "-" and "_", and starts with neither sign'];
  if (isBystander(`${name}.md`) || instructions.test(name)) return [`${name}.md would not be taken for a task`];
  return owner === undefined ? [] : [`its name is taken by ${owner}`];
}

function refused(problems: Problem[], files: TaskFile[] = []): { files: Step[]; errors: Fault[] } {
  const errors = problems.map(
    ({ file, message }): Fault => ({
      task: file === undefined ? null : oneLine(file, 80),
      severity: 'error',
      message: oneLine(message, 500),
    }),
  );
  return { files: files.map((file) => ({ ...file, step: 1 })), errors };
}

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
