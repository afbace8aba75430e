import { readFile, stat } from 'node:fs/promises';
import { isGenerated } from '../../claim/generated.js';
import { describeChange } from '../../git/change.js';
import { changesBetween } from '../../git/compare.js';
import { diffTree, git, withoutIndex, withScratchFile } from '../../git/git.js';
import type { Repository } from '../../git/repository.js';
import { firstLines } from '../../report/wording.js';

const mostPatchBytes = 80_000;
const mostListed = 400;

/** As much of a diff as fits a prompt, and the names of the files that do not. */
export interface ShownDiff {
  /** Prints all of it. */
  command: string;
  patch: string;
  listed: string[];
}

export async function shownDiff(repo: Repository, from: string, to: string): Promise<ShownDiff> {
  const command = `git diff --text ${from} ${to}`;
  const whole = await patchIfSmall(repo, [from, to]);
  if (whole !== undefined) return { command, patch: whole, listed: [] };

  // Often only a lock file or a snapshot is large.
  const changes = await changesBetween(repo, from, to);
  const generated = changes.filter(({ path }) => isGenerated(path)).slice(0, mostListed);
  const excluded = generated.map(({ path }) => `:(exclude,literal)${path}`);
  const patch = generated.length > 0 ? await patchIfSmall(repo, [from, to, '--', ...excluded]) : undefined;
  const listed = (patch === undefined ? changes : generated).map(describeChange);
  return { command, patch: patch ?? '', listed: firstLines(listed, mostListed) };
}

function patchIfSmall(repo: Repository, args: string[]): Promise<string | undefined> {
  return withScratchFile(async (file) => {
    await git(withoutIndex(repo), [...diffTree, '-M', '--patch', `--output=${file}`, ...args]);
    return (await stat(file)).size > mostPatchBytes ? undefined : readFile(file, 'utf8');
  });
}
