import { MAX_KILOBYTES } from '../config/text-file.js';
import type { ParsedYaml } from '../config/yaml/parse.js';
import { type Problem, SwarmError } from '../error/swarm-error.js';
import { textPrefix } from '../task/resubmission.js';
import type { TaskSpec } from '../task/spec.js';
import { gather } from './files/gather.js';
import { type Project, parseTask } from './files/parse-task.js';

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
export async function readTexts(texts: TaskText[], project: Project, others: TaskSpec[] = []): Promise<TaskSpec[]> {
  const context = { ...project, vet: refuseOtherKeys };
  const taken = new Set(others.map(({ name }) => name.toLowerCase()));
  const problems: Problem[] = [];
  const specs: TaskSpec[] = [];
  for (const { name: given, text } of texts) {
    const name = given.normalize('NFC');
    const spec = await gather(problems, () => readText({ name, text }, context));
    if (spec) specs.push(spec);
    if (taken.has(name.toLowerCase()))
      problems.push({ message: `Two tasks have the name "${name}"`, hint: 'Rename one' });
    taken.add(name.toLowerCase());
  }
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return specs;
}

async function readText({ name, text }: TaskText, project: Project): Promise<TaskSpec> {
  if (!NAME.test(name)) {
    const hint = 'Use up to 100 letters, digits, ".", "_" or "-", and start with a letter or digit, as in fix-login';
    throw new SwarmError('input', { message: `${JSON.stringify(name.slice(0, 120))} cannot be a task's name`, hint });
  }
  const file = textPrefix + name;
  const refuse = (message: string, hint: string): never => {
    throw new SwarmError('input', { file, message, hint });
  };
  if (Buffer.byteLength(text) > MAX_KILOBYTES * 1024)
    refuse(
      `the text is larger than ${MAX_KILOBYTES} KB`,
      'Keep logs and data in a file of their own, and name its path',
    );
  if (text.includes('\0')) refuse('the text has a NUL character', 'Send plain text');

  const parsed = await parseTask(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), file, project);
  const { needs, scope, checks } = parsed.settings;
  const { settings } = project.config;
  // A task's list takes the place of the project's.
  if (!isWithin(scope, settings.scope))
    refuse('its scope would widen the project’s', `Leave it out, or choose among: ${settings.scope.join(', ')}`);
  if (checks.some(({ source, timeoutMs }) => source === 'task' && timeoutMs !== undefined))
    refuse('a task that an agent submits cannot give a check a timeout', `Leave it out. ${ownFile}`);
  return { ...parsed, name, file, title: parsed.title || name, settings: { ...settings, needs, scope, checks } };
}

/** An empty scope means anywhere. */
export function isWithin(scope: string[], outer: string[]): boolean {
  return outer.length === 0 || (scope.length > 0 && scope.every((glob) => outer.includes(glob)));
}

function refuseOtherKeys({ data, file, lineOf }: ParsedYaml): void {
  const keys = typeof data === 'object' && !Array.isArray(data) ? Object.keys(data ?? {}) : [];
  const problems = keys
    .filter((key) => !permitted.includes(key))
    .map((key) => ({
      file,
      line: lineOf([key]),
      message: `a task that an agent submits cannot set "${key}"`,
      hint: `It may set only ${permitted.join(', ')}. ${ownFile}`,
    }));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
}
