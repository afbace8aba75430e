import { parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gather, refuse } from '../../config/bad-input.js';
import { folded } from '../../config/suggest.js';
import type { Problem } from '../../error/swarm-error.js';
import { fence, oneLine, plain } from '../../report/markdown.js';
import { failFast } from '../../shell/script.js';
import { resolveNeeds } from '../../task/needs.js';
import type { TaskSpec } from '../../task/spec.js';
import { clipTitle, outline } from '../files/body.js';
import { isNoTask } from '../files/find-files.js';
import { readLabel } from '../files/label.js';
import { parseTask, type TaskContext } from '../files/parse-task.js';
import { readVerifyLabels } from '../files/verify-label.js';
import type { Answer, Draft, Fault } from './answer.js';

const mostTasks = 500;
const validName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,59}$/u;
/** An agent would take AGENTS.md or CLAUDE.md as its instructions. */
const instructions = /^(?:agents|claude|gemini)$/i;

export interface PlannedFile {
  /** The text of its file. */
  source: string;
  /** What a submit reads from that. */
  spec: TaskSpec;
  /** 1 if it needs no task, and else one more than the latest task that it needs. */
  step: number;
}

/** A plan's errors, and its files: in the order in which they can run, if it has none. `existing` is in their folder. */
export async function checkPlan(
  { tasks, questions }: Answer,
  project: TaskContext,
  existing: string[],
): Promise<{ files: PlannedFile[]; errors: Fault[] }> {
  const only = (message: string) => ({ files: [], errors: [errorOf({ message })] });
  if (tasks.length > mostTasks) return only(`the plan has more than ${mostTasks} tasks`);
  if (tasks.length === 0 && questions.join('').trim() === '') return only('the plan has no task and no question');
  const problems: Problem[] = [];
  const taken = new Map(existing.map((file) => [folded(parse(file).name), `the file ${file}, which exists`]));
  const files: PlannedFile[] = [];
  for (const draft of tasks) {
    const name = draft.name.normalize('NFC');
    const badName = nameFault(name, taken.get(folded(name)));
    if (badName) problems.push({ file: name, message: badName });
    taken.set(folded(name), 'another task of the plan');
    const source = sourceOf({ ...draft, name }, project);
    const read = await gather(problems, () => readBack(source, name, draft.verify, project));
    // A task with a fault still counts as a need of the others.
    const parsed = read ?? { title: '', text: '', digest: '', settings: project.config.settings };
    files.push({ source, spec: { ...parsed, name, file: name }, step: 1 });
  }
  const specs = files.map(({ spec }) => spec);
  const graph = await gather(problems, () => resolveNeeds(specs, new Map()));
  if (graph === undefined || problems.length > 0) return { files, errors: problems.map(errorOf) };

  const steps = new Map<string, number>();
  const stepOf = (name: string): number => {
    const needs = (graph.get(name) ?? []).flatMap((need) => ('name' in need ? need.name : []));
    const step = steps.get(name) ?? 1 + Math.max(0, ...needs.map(stepOf));
    steps.set(name, step);
    return step;
  };
  for (const file of files) file.step = stepOf(file.spec.name);
  return { files: files.sort((a, b) => a.step - b.step), errors: [] };
}

function nameFault(name: string, owner: string | undefined): string | undefined {
  if (!validName.test(name)) return 'a name has up to 60 letters, digits, "-" and "_", and starts with neither sign';
  if (isNoTask(`${name}.md`) || instructions.test(name)) return `${name}.md would not be taken for a task`;
  return owner && `its name is taken by ${owner}`;
}

function errorOf({ file, message }: Problem): Fault {
  return { task: file === undefined ? null : oneLine(file, 80), severity: 'error', message: oneLine(message, 500) };
}

function sourceOf({ name, title, text, needs, scope, verify }: Draft, { config }: TaskContext): string {
  // A task's scope replaces the project's, so a planned one could widen it.
  const lists = Object.entries({ needs, scope: config.settings.scope.length > 0 ? [] : scope, verify });
  const front = lists.flatMap(([key, items]) =>
    items.length > 0 ? [`${key}:`, ...items.map((item) => `  - ${quoted(item)}`)] : [],
  );
  return ['---', `title: ${quoted(clipTitle(plain(title)) || name)}`, ...front, '---', '', asText(text), ''].join('\n');
}

/** Reads the file as a submit would. The planner's text must have added no check to those that it planned. */
async function readBack(
  source: string,
  name: string,
  verify: string[],
  project: TaskContext,
): ReturnType<typeof parseTask> {
  const task = await parseTask(source, name, project);
  const own = task.settings.checks.filter((check) => check.source === 'task').map(({ run }) => run);
  if (isDeepStrictEqual(own, [...new Set(verify.map((command) => failFast(command.trim())))])) return task;
  refuse(name, 'its verify cannot be written to a task file as given', 'Simplify it');
}

/** On one line, with nothing that hides from a reader. */
function quoted(value: string): string {
  const escaped = (text: string): string =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\uFFFE\uFFFF]/gu, escaped);
}

/** Text in which swarm would find a check goes in a code fence, where it finds none. */
function asText(written: string): string {
  const text = plain(written).trim();
  const lines = outline(text, 1);
  const hasLabel = lines.some((line) => readLabel(line.text)?.kind === 'verify');
  return hasLabel || readVerifyLabels(lines).problems.length > 0 ? fence(text) : text;
}
