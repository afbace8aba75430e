import { gather, refuse } from '../config/bad-input.js';
import { cleanText } from '../config/text-file.js';
import type { ParsedYaml } from '../config/yaml/parse.js';
import { type Problem, SwarmError } from '../error/swarm-error.js';
import { textPrefix } from '../task/resubmission.js';
import type { TaskSpec } from '../task/spec.js';
import { parseTask, type TaskContext } from './files/parse-task.js';
import { nameClashes } from './files/read-tasks.js';

/** A task without a file. `text` is what its file would hold. */
export interface TaskText {
  name: string;
  text: string;
}

/** Any other key is refused, so that a setting which is added later is out of reach too. */
const permitted = ['title', 'verify', 'needs', 'scope'];
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u;
const ownFile = 'Ask the user to change swarm.yaml, or to submit a task file of their own';

/** Reads tasks that an agent wrote. If anything is wrong, one error holds every problem of every task. */
export async function readTexts(texts: TaskText[], project: TaskContext): Promise<TaskSpec[]> {
  const context = { ...project, vet: refuseOtherKeys };
  const problems: Problem[] = [];
  const specs: TaskSpec[] = [];
  for (const { name, text } of texts)
    await gather(problems, async () => specs.push(await readText(name.normalize('NFC'), text, context)));
  problems.push(...nameClashes(texts.map(({ name }) => ({ name, file: textPrefix + name }))));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return specs;
}

async function readText(name: string, text: string, project: TaskContext): Promise<TaskSpec> {
  const hint = 'Use up to 100 letters, digits, ".", "_" or "-", and start with a letter or digit, as in fix-login';
  if (!NAME.test(name)) refuse(undefined, `${JSON.stringify(name.slice(0, 120))} cannot be a task's name`, hint);
  const file = textPrefix + name;
  const parsed = await parseTask(cleanText(Buffer.from(text), file), file, project);
  const { needs, scope, checks } = parsed.settings;
  const { settings } = project.config;
  // A task's list takes the place of the project's.
  if (!isWithin(scope, settings.scope))
    refuse(file, 'its scope would widen the project’s', `Leave it out, or choose among: ${settings.scope.join(', ')}`);
  if (checks.some(({ source, timeoutMs }) => source === 'task' && timeoutMs !== undefined))
    refuse(file, 'a task that an agent submits cannot give a check a timeout', `Leave it out. ${ownFile}`);
  return { ...parsed, name, file, title: parsed.title || name, settings: { ...settings, needs, scope, checks } };
}

/** An empty scope means anywhere. */
export function isWithin(scope: string[], outer: string[]): boolean {
  return outer.length === 0 || (scope.length > 0 && scope.every((glob) => outer.includes(glob)));
}

function refuseOtherKeys({ data, file, lineOf }: ParsedYaml): void {
  const keys = typeof data === 'object' && !Array.isArray(data) ? Object.keys(data ?? {}) : [];
  const hint = `It may set only ${permitted.join(', ')}. ${ownFile}`;
  const problems = keys
    .filter((key) => !permitted.includes(key))
    .map((key) => ({ file, line: lineOf([key]), message: `a task that an agent submits cannot set "${key}"`, hint }));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
}
