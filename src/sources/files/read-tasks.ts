import { realpath } from 'node:fs/promises';
import { parse } from 'node:path';
import { gather } from '../../config/bad-input.js';
import { folded } from '../../config/suggest.js';
import { readTextFile } from '../../config/text-file.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import type { TaskSpec } from '../../task/spec.js';
import { assertExists, findFiles, locate, shownPath } from './find-files.js';
import { parseTask, type TaskContext } from './parse-task.js';

/** `cwd` is what relative arguments are relative to. */
type FileContext = TaskContext & { cwd: string };

/** Reads files, folders and globs, in order. If anything is wrong, one error holds every problem of every file. */
export async function readTasks(args: string[], context: FileContext): Promise<TaskSpec[]> {
  const problems: Problem[] = [];
  const byRealPath = new Map<string, string>();
  for (const arg of args) {
    for (const path of (await gather(problems, () => findFiles(arg, args, context.cwd))) ?? []) {
      const real = await realpath(path).catch(() => path);
      if (!byRealPath.has(real)) byRealPath.set(real, path);
    }
  }
  const tasks: TaskSpec[] = [];
  for (const path of byRealPath.values()) {
    const task = await gather(problems, () => readTask(path, context));
    if (task !== undefined) tasks.push(task);
  }
  const named = [...byRealPath.values()].map((path) => ({ name: nameOf(path), file: shownPath(path, context.cwd) }));
  problems.push(...nameClashes(named));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return tasks;
}

export async function readTask(file: string, context: FileContext): Promise<TaskSpec> {
  const path = locate(file, context.cwd);
  const shown = shownPath(path, context.cwd);
  await assertExists(path, context.cwd);
  const parsed = await parseTask(await readTextFile(path, shown), shown, context);
  return { ...parsed, name: nameOf(path), title: parsed.title || nameOf(path), file: await realpath(path) };
}

// macOS stores names decomposed, while people type them composed.
function nameOf(path: string): string {
  return parse(path).name.normalize('NFC');
}

export function nameClashes(tasks: Pick<TaskSpec, 'name' | 'file'>[]): Problem[] {
  const owners = new Map(tasks.toReversed().map((task) => [folded(task.name), task]));
  const hint = "Rename one: a file's task has its name, without the extension";
  return tasks.flatMap((task) => {
    const owner = owners.get(folded(task.name));
    const message = `two tasks have the name "${task.name}": this one and ${owner?.file}`;
    return owner === task ? [] : { file: task.file, message, hint };
  });
}
