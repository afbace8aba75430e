import { type ChangedLines, eachChangedLines } from '../../git/changed-lines.js';
import { tryGit } from '../../git/git.js';
import { findSecrets } from '../../redact/find-secrets.js';
import { formsOf } from '../../redact/known-forms.js';
import { type Finding, sealedMark } from '../../task/finding.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { conflictMarkerLine } from './conflict-markers.js';

/** Lines that were added next to each other. */
interface Hunk {
  firstLine: number;
  lines: string[];
}

/** More findings for one file would only bury the others. */
const mostPerFile = 10;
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

/** Finds secrets and conflict markers in what a change adds. */
export function addedLineFindings(
  files: ChangedLines[],
  options: { knownSecrets: string[]; allowSecrets: boolean },
): Finding[] {
  const forms = formsOf(options.knownSecrets);
  const removed = files.map((file) => file.removed.join('\n')).join('\n');
  const oldSecrets = new Set(findSecrets(removed, forms).map(({ value }) => value));
  const isOld = (value: string): boolean => oldSecrets.has(value) || removed.includes(value);
  const severity = options.allowSecrets ? 'warning' : 'error';

  return files.flatMap(({ path, added }): Finding[] => {
    if (added[0]?.number === 1 && added[0].text === sealedMark) {
      const message = `${path} holds the text or key of an encrypted file, and .gitattributes does not have it encrypted`;
      return [{ code: 'secret_added', severity: 'error', path, message }];
    }
    const hunks = hunksOf(added);
    const secrets = newSecrets(hunks, forms, isOld).map(
      (what): Finding => ({ code: 'secret_added', severity, path, message: `${path}:${what}` }),
    );
    return [...secrets, ...conflictMarkers(path, hunks)];
  });
}

/** Each line's number, and what it adds first. A secret that the base already held has only moved. */
function newSecrets(hunks: Hunk[], forms: string[], isOld: (value: string) => boolean): string[] {
  const found: string[] = [];
  for (const { firstLine, lines } of hunks) {
    const text = lines.join('\n');
    let reportedUpTo = 0;
    for (const { kind, value, start, end } of findSecrets(text, forms).sort((a, b) => a.start - b.start)) {
      if (found.length === mostPerFile) break;
      if (start < reportedUpTo || isOld(value)) continue;
      found.push(`${firstLine + text.slice(0, start).split('\n').length - 1} adds a secret (${kind})`);
      reportedUpTo = `${text}\n`.indexOf('\n', end);
    }
  }
  return found;
}

function conflictMarkers(path: string, hunks: Hunk[]): Finding[] {
  for (const { firstLine, lines } of hunks) {
    const index = conflictMarkerLine(path, lines);
    if (index < 0) continue;
    const message = `${path}:${firstLine + index} has a merge conflict marker`;
    return [{ code: 'conflict_markers', severity: 'error', path, message }];
  }
  return [];
}

function hunksOf(added: ChangedLines['added']): Hunk[] {
  const hunks: Hunk[] = [];
  for (const { number, text } of added) {
    const line = text.replace(/^\uFEFF|\r$/g, '');
    const last = hunks.at(-1);
    if (last && last.firstLine + last.lines.length === number) last.lines.push(line);
    else hunks.push({ firstLine: number, lines: [line] });
  }
  return hunks;
}
