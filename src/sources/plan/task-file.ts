import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type SharedKeys, sharedKeys, type TaskKeys, taskKeys } from '../../config/keys.js';
import { override } from '../../config/load-config.js';
import { SwarmError } from '../../error/swarm-error.js';
import { fence, plain } from '../../report/markdown.js';
import type { TaskSpec } from '../../task/spec.js';
import { outline } from '../files/body.js';
import { readLabel } from '../files/label.js';
import { type Project, parseTask } from '../files/parse-task.js';
import { oneLine } from '../files/title.js';
import { readVerifyLabels } from '../files/verify-label.js';
import type { Draft } from './answer.js';

export interface TaskFile {
  source: string;
  /** What a submit reads from it. */
  spec: TaskSpec;
}

type PlannedKeys = z.ZodType<Partial<Pick<TaskKeys & SharedKeys, 'needs' | 'scope' | 'verify'>>>;

/** Building the schema takes far longer than using it. */
const plannedKeys = new Map<string, PlannedKeys>();

/**
 * A planned task as a file. It is read back as a submit would read it, and an input error is thrown unless it sets the
 * planned `needs`, `scope` and `verify`, and nothing else.
 */
export async function taskFile(draft: Draft, project: Project): Promise<TaskFile> {
  const { root, config } = project;
  const { name, needs, verify } = draft;
  // A task's scope replaces the project's, so a planned one could widen it.
  const scope = config.settings.scope.length > 0 ? [] : draft.scope;
  const lists = Object.entries({ needs, scope, verify }).filter(([, items]) => items.length > 0);
  const front = [
    `title: ${quoted(oneLine(plain(draft.title)) || name)}`,
    ...lists.flatMap(([key, items]) => [`${key}:`, ...items.map((item) => `  - ${quoted(item)}`)]),
  ];
  const source = `---\n${front.join('\n')}\n---\n\n${asText(draft.text)}\n`;
  const read = await parseTask(source, name, project);

  const keys = plannedKeys.get(root) ?? keysOf(root);
  plannedKeys.set(root, keys);
  const { verify: own = [], ...set } = keys.parse(Object.fromEntries(lists));
  const checks = [...config.settings.checks, ...new Map(own.map((check) => [check.run, check])).values()];
  if (!isDeepStrictEqual(read.settings, override(config.settings, { ...set, checks }, config.customAgents)))
    throw new SwarmError('input', { message: 'its needs, scope or verify cannot be written to a task file as given' });
  return { source, spec: { ...read, name, file: name } };
}

function keysOf(root: string): PlannedKeys {
  const { needs, verify } = taskKeys(root);
  return z.object({ needs, verify, scope: sharedKeys(root, []).scope }).partial();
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
