import { findSecrets } from '../../redact/find-secrets.js';
import { formsOf } from '../../redact/known-forms.js';
import { type Finding, sealedMark } from '../../task/finding.js';
import { conflictMarkerLine } from './conflict-markers.js';

export interface AddedLines {
  path: string;
  added: { number: number; text: string }[];
  removed: string[];
}

/** Lines that were added next to each other. */
interface Hunk {
  firstLine: number;
  lines: string[];
}

interface SecretLine {
  line: number;
  kind: string;
}

/** More findings for one file would only bury the others. */
const mostPerFile = 10;

/** Finds secrets and conflict markers in what a change adds. */
export function addedLineFindings(
  files: AddedLines[],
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
      ({ line, kind }): Finding => ({
        code: 'secret_added',
        severity,
        path,
        message: `${path}:${line} adds a secret (${kind})`,
      }),
    );
    return [...secrets, ...conflictMarkers(path, hunks)];
  });
}

/** At most one for each line. A secret that the base already held has only moved. */
function newSecrets(hunks: Hunk[], forms: string[], isOld: (value: string) => boolean): SecretLine[] {
  const found: SecretLine[] = [];
  for (const { firstLine, lines } of hunks) {
    const text = lines.join('\n');
    let reportedUpTo = 0;
    for (const { kind, value, start, end } of findSecrets(text, forms).sort((a, b) => a.start - b.start)) {
      if (found.length === mostPerFile) break;
      if (start < reportedUpTo || isOld(value)) continue;
      found.push({ line: firstLine + text.slice(0, start).split('\n').length - 1, kind });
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

function hunksOf(added: AddedLines['added']): Hunk[] {
  const hunks: Hunk[] = [];
  for (const { number, text } of added) {
    const line = text.replace(/^\uFEFF|\r$/g, '');
    const last = hunks.at(-1);
    if (last && last.firstLine + last.lines.length === number) last.lines.push(line);
    else hunks.push({ firstLine: number, lines: [line] });
  }
  return hunks;
}
