import { type ChangedLines, eachChangedLines } from '../../git/changed-lines.js';
import type { EntryChange } from '../../git/compare.js';
import { tryGit } from '../../git/git.js';
import { readFiles, readVersions } from '../../git/versions.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { languageOf } from '../code/language.js';
import { reviewChange } from '../review.js';
import { addedLineFindings } from '../rules/added-lines.js';
import { mayHoldSteps } from '../runner/expand.js';
import { isTestCode } from '../suite/paths.js';
import type { Crossing } from './cross-checks.js';

const mostRemovedLength = 8 * 1024 * 1024;

/** Reads what a commit does to the tests and to how they run. */
export async function readChange(
  { repo, task }: AttemptContext,
  { commit, entries: unsorted }: { commit: string; entries: EntryChange[] },
  baseFiles: string[],
  text: string,
): Promise<Crossing> {
  // Only so much is read, and a heap of other files must not crowd the tests out.
  const rank = (path: string): number => Number(isTestCode(path) || mayHoldSteps(path));
  const entries = unsorted.toSorted((a, b) => rank(b.path) - rank(a.path));
  const changed = new Set(entries.map(({ path }) => path));
  const touchesCode = entries.some(({ path }) => languageOf(path) !== undefined);
  const otherPaths = touchesCode ? baseFiles.filter((path) => isTestCode(path) && !changed.has(path)) : [];
  const [files, scripts, otherTests] = await Promise.all([
    readVersions(repo, entries),
    readFiles(repo, task.base, baseFiles.filter(mayHoldSteps)),
    readFiles(repo, task.base, otherPaths),
  ]);
  return {
    commit,
    entries,
    files,
    review: reviewChange({ files, baseFiles, scripts, otherTests, checks: task.settings.checks, text }),
  };
}

/** The parts of the diff that a rule objects to, and the removed lines, which show that a secret only moved. */
export async function readSuspectLines(
  { repo, task, secrets }: AttemptContext,
  commit: string,
): Promise<ChangedLines[]> {
  const kept: ChangedLines[] = [];
  let removedLength = 0;
  await eachChangedLines(repo, task.base, commit, (piece) => {
    removedLength += piece.removed.join('').length;
    if (addedLineFindings([piece], { knownSecrets: secrets, allowSecrets: false }).length > 0) kept.push(piece);
    else if (piece.removed.length > 0 && removedLength <= mostRemovedLength) kept.push({ ...piece, added: [] });
  });
  return kept;
}

/** A value that the base already holds, such as a default from `.env.example`, is not given away by one more use. */
export async function stillSecret({ repo, task, secrets }: AttemptContext): Promise<string[]> {
  const args = ['grep', '-hoIF', '-f', '-', task.base];
  const oneLiners = secrets.filter((secret) => !secret.includes('\n'));
  const found = oneLiners.length === 0 ? '' : (await tryGit(repo, args, { input: oneLiners.join('\n') })).stdout;
  const committed = new Set(found.split('\n'));
  return secrets.filter((secret) => !committed.has(secret));
}
