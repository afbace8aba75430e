import { pathsOf } from '../git/change.js';
import type { LoggedCommand } from '../task/attempt.js';
import { errorsOf } from '../task/finding.js';
import { compareCommands, stillFailing } from './commands.js';
import { compareFiles, type FileEvidence } from './files.js';
import { type PlainReport, saysNone } from './read-report.js';

/** Whether the verdict on a plain report could depend on words that swarm does not read. */
export function isInDoubt(report: PlainReport, files: FileEvidence, commands: LoggedCommand[] | undefined): boolean {
  return filesInDoubt(report, files) || validationInDoubt(report, commands);
}

/** Whether a report in doubt may stand if no second answer comes: nothing that swarm measured speaks against it. */
export function canStand(report: PlainReport, files: FileEvidence, commands: LoggedCommand[] | undefined): boolean {
  return (
    !validationInDoubt(report, commands) && errorsOf(compareFiles(report.claim.files, files).findings).length === 0
  );
}

function filesInDoubt({ claim, hasNotes }: PlainReport, evidence: FileEvidence): boolean {
  const { findings, patterns } = compareFiles(claim.files, evidence);
  if (patterns.length > 0) return true;
  const changed = evidence.changes.flatMap(pathsOf).map((path) => `/${path.toLowerCase()}`);
  const unreported = findings.flatMap(({ code, path = '' }) => (code === 'changed_unclaimed' ? path : []));
  // The name is more than a path, such as `a.ts, b.ts` or `"a.ts"`, or it is only the end of a changed one.
  const mayMeanAnother = (name: string): boolean =>
    /[\s:,*#\\]/.test(name) ||
    unreported.some((path) => name.includes(path)) ||
    changed.some((path) => path.endsWith(`/${name.toLowerCase()}`));
  // Git shows a file that was renamed and much edited as two, and one bullet may stand for both.
  const hasAddition = evidence.changes.some(({ status }) => status === 'A');
  const deleted = new Set(evidence.changes.filter(({ status }) => status === 'D').map(({ path }) => path));
  return findings.some(
    ({ code, path = '' }) =>
      hasNotes || (code === 'claimed_unchanged' ? mayMeanAnother(path) : hasAddition && deleted.has(path)),
  );
}

function validationInDoubt({ claim }: PlainReport, commands?: LoggedCommand[]): boolean {
  const text = claim.sections.validation;
  if (commands === undefined || saysNone(text)) return false;
  const rows = compareCommands(claim.validation, { commands, passedChecks: [] });
  if (rows.some(({ said, logged }) => said === 'ran' && (logged === 'failed' || logged === 'unseen'))) return true;
  // The text may speak of a failed command outside the rows that were read, by name or as "the tests".
  const unread = stillFailing(commands).filter((failed) => !rows.some(({ command }) => command.includes(failed)));
  return unread.some((failed) => rows.length === 0 || text.includes(failed));
}
