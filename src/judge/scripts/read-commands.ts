import type { Check } from '../../config/settings.js';
import { listFiles } from '../../git/diff.js';
import type { GitPlace } from '../../git/git.js';
import { readFiles } from '../../git/versions.js';
import { type CheckCommand, expandCommand, mayHoldCommands } from './expand.js';

/** Tells what a check's command comes down to in this commit. */
export async function commandReader(repo: GitPlace, commit: string): Promise<(check: Check) => CheckCommand[]> {
  const scripts = await readFiles(repo, commit, (await listFiles(repo, commit)).filter(mayHoldCommands));
  return ({ run, cwd = '.' }: Check): CheckCommand[] => expandCommand(run, cwd, (path) => scripts.get(path));
}
