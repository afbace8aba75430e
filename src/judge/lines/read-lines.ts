import { type ChangedLines, eachChangedLines } from '../../git/changed-lines.js';
import { tryGit } from '../../git/git.js';
import type { AttemptContext } from '../../worktree/run-command.js';
import { addedLineFindings } from './added-lines.js';

const mostRemovedLength = 8 * 1024 * 1024;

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
