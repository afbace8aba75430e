import type { Claim } from '../claim/parse-claim.js';
import { type FileEvidence, reportFindings } from '../claim/report-rules.js';
import { errorsOf, type Finding, type FindingCode } from '../task/finding.js';
import { checkFindings, standingOf } from './checks/check-rules.js';
import type { Measurement } from './checks/measurement.js';
import { type AddedLines, addedLineFindings } from './lines/added-lines.js';
import { type ValidationLog, validationFindings } from './rules/validation.js';

/** What swarm measured. */
export interface Evidence extends FileEvidence {
  checks: Measurement[];
  /** The parts of the diff that may hold a secret or a conflict marker, and the lines that were removed. */
  lines: AddedLines[];
  /** The values of `copy` and `env`. */
  secrets: string[];
  commands: ValidationLog['commands'];
}

/** A better report would mend these. */
const aboutTheReport: FindingCode[] = [
  'no_report',
  'claimed_unchanged',
  'changed_unclaimed',
  'validation_contradicted',
];

export function verdict(claim: Claim, evidence: Evidence): Finding[] {
  return [...firstFindings(claim, evidence), ...validationFindings(claim, logOf(evidence))];
}

/** Whether the work itself is rejected already, whatever further runs of the checks would show. */
export function isWorkRejected(claim: Claim, evidence: Evidence): boolean {
  const errors = errorsOf(firstFindings(claim, evidence));
  return errors.some(({ code }) => !aboutTheReport.includes(code));
}

export function logOf({ commands, checks }: Evidence): ValidationLog {
  const ran = checks.filter((measurement) => standingOf(measurement) !== 'not_run');
  return {
    commands,
    checks: ran.map(({ check, onResult }) => ({ run: check.run, passed: onResult?.passed === true })),
  };
}

function firstFindings(claim: Claim, evidence: Evidence): Finding[] {
  const { checks, lines, secrets, allow } = evidence;
  return [
    ...reportFindings(claim, evidence),
    ...checkFindings(checks),
    ...addedLineFindings(lines, { knownSecrets: secrets, allowSecrets: allow.includes('secrets') }),
  ];
}
