import type { Check } from '../../config/settings.js';
import { listFiles } from '../../git/diff.js';
import type { GitPlace } from '../../git/git.js';
import { readFiles } from '../../git/versions.js';
import { expandCommand, mayHoldSteps, type PlacedStep } from '../runner/expand.js';

/** Tells what a check's command comes down to in this commit. */
export async function stepReader(repo: GitPlace, commit: string): Promise<(check: Check) => PlacedStep[]> {
  const scripts = await readFiles(repo, commit, (await listFiles(repo, commit)).filter(mayHoldSteps));
  return ({ run, cwd = '.' }: Check): PlacedStep[] => expandCommand(run, cwd, (path) => scripts.get(path));
}
