import { pathsOf } from '../git/change.js';
import type { Attempt, AttemptDetail } from '../task/attempt.js';
import type { Claim } from '../task/claim.js';
import { readReport } from './read-report.js';

/** The claim of a stored attempt. A record of format 1 has none, but its verdict shows how its report was read. */
export function storedClaim({ outcome, findings }: Attempt, detail: AttemptDetail): Claim | undefined {
  const found = (code: string): boolean => findings.some((finding) => finding.code === code);
  if (detail.claim || found('no_report')) return detail.claim;
  if (outcome !== 'verified' && outcome !== 'rejected') return readReport(detail.answer)?.claim;
  const changed = new Set(detail.changes.flatMap(pathsOf));
  const unfounded = findings.flatMap(({ code, path }) => (code === 'claimed_unchanged' && path) || []);
  return {
    outcome: found('gave_up') ? 'partial' : 'done',
    summary: detail.answer,
    files: [...detail.claimed.filter((path) => changed.has(path)), ...unfounded],
    validation: (detail.validation ?? []).map(({ command, said }) => ({
      command,
      result: said === 'passed' || said === 'failed' || said === 'not_run' ? said : undefined,
    })),
    risks: found('no_risks') ? [] : [detail.answer],
  };
}
