import { realpath } from 'node:fs/promises';
import { parse } from 'node:path';
import { readTextFile } from '../../config/text-file.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import type { TaskSpec } from '../../task/spec.js';
import { assertExists, findFiles, locate, shownPath } from './find-files.js';
import { gather } from './gather.js';
import { type Project, parseTask } from './parse-task.js';

export interface TaskContext extends Project {
  /** What relative arguments are relative to. */
  cwd: string;
}

/** Reads files, folders and globs, in order. If anything is wrong, one error holds every problem of every file. */
export async function readTasks(args: string[], context: TaskContext): Promise<TaskSpec[]> {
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
  problems.push(...nameClashes([...byRealPath.values()], context.cwd));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return tasks;
}

export async function readTask(file: string, context: TaskContext): Promise<TaskSpec> {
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

function nameClashes(paths: string[], cwd: string): Problem[] {
  const owners = new Map<string, string>();
  return paths.flatMap((path) => {
    const key = nameOf(path).toLowerCase();
    const owner = owners.get(key) ?? path;
    owners.set(key, owner);
    if (owner === path) return [];
    const message = `two tasks have the name "${nameOf(path)}": this one and ${shownPath(owner, cwd)}`;
    return [
      { file: shownPath(path, cwd), message, hint: "Rename one: a task's name is its file name without the extension" },
    ];
  });
}
