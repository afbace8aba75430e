import { lstat } from 'node:fs/promises';
import { refuse } from '../../config/bad-input.js';
import { readTextFile } from '../../config/text-file.js';
import { assertExists, locate, shownPath } from '../files/find-files.js';

const pathAlone = /^[\x21-\x7e]*(?:\/[\w.-]*|\.(?:md|markdown|txt|rst))$/i;

/** The text of the file that `goal` names, or else `goal` itself. */
export async function readGoal(goal: string, cwd: string): Promise<string> {
  const path = locate(goal, cwd);
  // A mistyped file name would otherwise be planned, at a cost.
  if (pathAlone.test(goal) && !URL.canParse(goal)) await assertExists(path, cwd);
  const file = goal !== '' && (await lstat(path).catch(() => undefined)) ? shownPath(path, cwd) : undefined;
  const text = (file === undefined ? goal : await readTextFile(path, file)).trim();
  return text || refuse(file, 'the goal is empty', 'Say what you want done');
}
