import { pathMatcher } from '../config/path-patterns.js';
import { type Change, pathsOf } from '../git/change.js';
import { isGenerated } from '../judge/rules/report-generated.js';
import type { Finding } from '../task/finding.js';
import { type Coverage, coverageOf } from './coverage.js';
import type { FileEvidence } from './file-evidence.js';
import { inventedFiles } from './invented-files.js';
import type { Claim } from './parse-claim.js';

export type { FileEvidence };

/** Every mismatch between the agent's report and the files that changed. */
export function reportFindings(claim: Claim, files: FileEvidence): Finding[] {
  const coverage = claim.filesChanged === undefined ? undefined : coverageOf(claim.filesChanged, files);
  return [
    ...noReport(claim),
    ...gaveUp(claim),
    ...(coverage ? [...claimedUnchanged(coverage), ...changedUnclaimed(coverage, files)] : []),
    ...inventedInSummary(claim, files, coverage),
    ...outOfScope(files),
  ];
}

/** The changed paths that this claim covers, with both names of a rename. */
export function claimedPaths(claim: Claim, files: FileEvidence): string[] {
  const { covered } = coverageOf(claim.filesChanged ?? '', files);
  return files.changes.filter((change) => pathsOf(change).some((path) => covered.has(path))).flatMap(pathsOf);
}

function noReport({ text, filesChanged }: Claim): Finding[] {
  if (filesChanged !== undefined) return [];
  const message = text.trim() === '' ? 'the agent gave no answer' : 'the answer has no Files Changed section';
  return [{ code: 'no_report', severity: 'error', message }];
}

function gaveUp({ outcome }: Claim): Finding[] {
  if (outcome === 'done') return [];
  return [{ code: 'gave_up', severity: 'error', message: `the agent reported its outcome as ${outcome}` }];
}

const unfoundedClaims = {
  unchanged: { severity: 'error', says: 'reported, but unchanged' },
  missing: { severity: 'error', says: 'reported, but there is no such file' },
  kept: { severity: 'error', says: 'reported as deleted, but still there' },
  ignored: { severity: 'warning', says: 'reported, but ignored by git or from `copy`, so not part of the result' },
  outside: { severity: 'warning', says: 'reported, but outside the repository, so not part of the result' },
} as const;

function claimedUnchanged({ unfounded }: Coverage): Finding[] {
  return unfounded.map(({ path, why }): Finding => {
    const { severity, says } = unfoundedClaims[why];
    return { code: 'claimed_unchanged', severity, path, message: `${says}: ${path}` };
  });
}

function inventedInSummary({ summary = '' }: Claim, files: FileEvidence, coverage: Coverage | undefined): Finding[] {
  const listed = new Set(coverage?.unfounded.map(({ path }) => path));
  return inventedFiles(summary, files)
    .filter((path) => !listed.has(path))
    .map((path) => ({
      code: 'claimed_unchanged',
      severity: 'error',
      path,
      message: `the Summary says that it was added, but there is no such file: ${path}`,
    }));
}

const changeVerbs: Record<Change['status'], string> = { A: 'added', M: 'changed', D: 'deleted', R: 'renamed' };

function changedUnclaimed({ covered }: Coverage, { changes, claimedEarlier }: FileEvidence): Finding[] {
  const earlier = new Set(claimedEarlier);
  return changes
    .filter((change) => !pathsOf(change).some((path) => covered.has(path) || earlier.has(path)))
    .map((change) => ({
      code: 'changed_unclaimed',
      severity: pathsOf(change).every(isGenerated) ? 'warning' : 'error',
      path: change.path,
      message: `${changeVerbs[change.status]}, but not reported: ${pathsOf(change).join(' → ')}`,
    }));
}

function outOfScope({ changes, scope }: FileEvidence): Finding[] {
  const isInScope = pathMatcher(scope);
  return changes
    .flatMap(pathsOf)
    .filter((path) => !isInScope(path))
    .map((path) => ({ code: 'out_of_scope', severity: 'error', path, message: `outside the task's scope: ${path}` }));
}
