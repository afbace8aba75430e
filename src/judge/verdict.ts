import type { CommandEvidence } from '../claim/commands.js';
import { type ReportEvidence, reportFindings, validationFindings } from '../claim/findings.js';
import type { Allowance } from '../config/settings.js';
import type { ChangedLines } from '../git/changed-lines.js';
import type { Ending } from '../task/attempt.js';
import type { Claim } from '../task/claim.js';
import { errorsOf, type Finding, type FindingCode } from '../task/finding.js';
import { checkFindings, standingOf } from './checks/check-rules.js';
import type { Measurement } from './checks/measurement.js';
import { addedLineFindings } from './lines/added-lines.js';

/** What swarm measured. */
export interface Evidence extends ReportEvidence {
  allow: Allowance[];
  checks: Measurement[];
  /** The parts of the diff that may hold a secret or a conflict marker, and the lines that were removed. */
  lines: ChangedLines[];
  /** The values of `copy` and `env`. */
  secrets: string[];
  commands: CommandEvidence['commands'];
  /** What there is to say of changed files that git stores encrypted. */
  encrypted?: Finding[];
}

/** A better report would mend these. */
const aboutTheReport: FindingCode[] = [
  'no_report',
  'claimed_unchanged',
  'changed_unclaimed',
  'validation_contradicted',
];

export function verdict(claim: Claim | undefined, evidence: Evidence): Finding[] {
  return [...firstFindings(claim, evidence), ...validationFindings(claim, logOf(evidence))];
}

/** Whether the work itself is rejected already, whatever further runs of the checks would show. */
export function isWorkRejected(claim: Claim | undefined, evidence: Evidence): boolean {
  const errors = errorsOf(firstFindings(claim, evidence));
  return errors.some(({ code }) => !aboutTheReport.includes(code));
}

export function logOf({ commands, checks }: Evidence): CommandEvidence {
  const passed = checks.filter((measurement) => standingOf(measurement) !== 'not_run' && measurement.onResult?.passed);
  return { commands, passedChecks: passed.map(({ check }) => check.run) };
}

function firstFindings(claim: Claim | undefined, evidence: Evidence): Finding[] {
  const { checks, lines, secrets, allow, encrypted = [] } = evidence;
  return [
    ...reportFindings(claim, evidence),
    ...checkFindings(checks),
    ...addedLineFindings(lines, { knownSecrets: secrets, allowSecrets: allow.includes('secrets') }),
    ...encrypted,
  ];
}

/** An ending with further findings, any error of which rejects the work. */
export function withFindings(ending: Ending, more: Finding[]): Ending {
  const findings = [...ending.findings, ...more];
  return { ...ending, findings, ...(errorsOf(findings).length > 0 && { outcome: 'rejected', proof: undefined }) };
}
