import { join, resolve } from 'node:path';
import { shortHash } from '../../config/home.js';
import { loadConfig } from '../../config/load-config.js';
import { folded } from '../../config/suggest.js';
import { readTextFile } from '../../config/text-file.js';
import { SwarmError } from '../../error/swarm-error.js';
import { openRepository } from '../../git/repository.js';
import { locate, shownPath } from '../../sources/files/find-files.js';
import { parseTask } from '../../sources/files/parse-task.js';
import { fillTemplate } from './fill.js';
import { findTemplate } from './templates.js';
import type { Values } from './values.js';
import { valuesFor } from './values.js';
import { writeAll } from './write-all.js';

export interface NewOptions {
  cwd?: string;
  template: string;
  set?: Record<string, string>;
  /** Globs. One task is written for each file that they match, with its path as `file`. */
  each?: string[];
  /** The name of a single task. Default: made from the template and the values. */
  name?: string;
  /** The folder to write to. Default: `tasks` at the repository's root. */
  out?: string;
  force?: boolean;
}

export interface Written {
  schema: 1;
  /** Absolute paths. */
  files: string[];
}

/** Writes task files from a template: all of them, each one fit to submit, or none. */
export async function newTasks(options: NewOptions): Promise<Written> {
  const { set = {}, each = [], name, out, force = false } = options;
  if (name !== undefined && (each.length > 0 || !/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u.test(name))) {
    throw new SwarmError('input', { message: '--name takes letters, digits, "-" and "_", and names one task only' });
  }
  const cwd = resolve(options.cwd ?? '.');
  const root = (await openRepository(cwd)).cwd;
  const config = await loadConfig(root);
  const template = await findTemplate(root, options.template);
  const shown = shownPath(template.file, cwd);
  const source = await readTextFile(template.file, shown);

  const texts = new Map<string, string>();
  for (const values of await valuesFor(source, { set, each, cwd, root })) {
    const text = fillTemplate(source, shown, values);
    const file = `${name ?? freeName(template.name, values, texts)}.md`;
    await parseTask(text, `${file} (from ${shown})`, { root, config });
    texts.set(file, text);
  }
  const folder = out === undefined ? join(root, 'tasks') : locate(out, cwd);
  await writeAll(folder, texts, force);
  return { schema: 1, files: [...texts.keys()].map((file) => join(folder, file)) };
}

/** The hash keeps a/b.ts apart from a-b.ts, and gives a file the same name whichever glob found it. */
function freeName(template: string, values: Values, taken: Map<string, string>): string {
  const subject = values.get('file') ?? [...values.values()].join(' ');
  if (subject === '') return template;
  const letters = [...folded(subject).replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')];
  const slug = (values.has('file') ? letters.slice(-36) : letters.slice(0, 36)).join('');
  const name = (digits: number): string =>
    `${template}-${slug}-${shortHash(subject).slice(0, digits)}`.replace(/-+/g, '-');
  return taken.has(`${name(6)}.md`) ? name(12) : name(6);
}
