export type FindingCode =
  | 'no_report'
  | 'gave_up'
  | 'no_change'
  | 'claimed_unchanged'
  | 'changed_unclaimed'
  | 'uncommitted_work'
  | 'out_of_scope'
  | 'check_failed'
  | 'flaky'
  | 'already_failing'
  | 'tests_weakened'
  | 'requirement_unmet'
  | 'defect'
  | 'unreviewed'
  | 'reviews_disagree'
  | 'protected_changed'
  | 'untested_change'
  | 'secret_added'
  | 'conflict_markers'
  | 'validation_contradicted'
  | 'validation_unseen'
  | 'no_risks';

/** One mismatch between claim and evidence. An error rejects the attempt; a warning is shown. */
export interface Finding {
  code: FindingCode;
  severity: 'error' | 'warning';
  /** One line that stands on its own, and names the path if there is one. */
  message: string;
  path?: string;
}

export function errorsOf(findings: Finding[]): Finding[] {
  return findings.filter((finding) => finding.severity === 'error');
}

/** The first line of a file that a snapshot holds encrypted, since it would have given plain text away. */
export const sealedMark = 'swarm encrypted the rest of this file, since it holds the text of an encrypted one';
