import type { Claim } from '../../claim/parse-claim.js';
import type { Finding } from '../../task/finding.js';
import { type ValidationClaim, type ValidationLog, validationClaims } from './validation-claims.js';

export { type ValidationClaim, type ValidationLog, validationClaims };

/** Holds the Validation section against the agent's event log, and asks for at least one remaining risk. */
export function validationFindings(claim: Claim, log: ValidationLog): Finding[] {
  const findings = validationClaims(claim, log).flatMap(findingsFor);
  return [...new Map(findings.map((finding) => [finding.message, finding])).values(), ...noRisks(claim)];
}

function findingsFor({ command, said, logged, isContradicted }: ValidationClaim): Finding[] {
  if (isContradicted) {
    const message = `reported as passing, but its last run failed: ${command}`;
    return [{ code: 'validation_contradicted', severity: 'error', message }];
  }
  if (logged !== 'unseen' || said === 'not_run') return [];
  return [
    { code: 'validation_unseen', severity: 'warning', message: `reported, but not in the agent's log: ${command}` },
  ];
}

const qualifier =
  '(?: (?:known|significant|remaining|notable|major|obvious|real|new|other|further|risks?|identified|found|noted|expected|anticipated|remains?|that|i|m|am|can|see|know|aware|of|at|all|this|time|for|change))*';
const nothing = new RegExp(
  `^(?:(?:there (?:are|is) )?(?:none|no|nothing|n a|nil|not applicable)${qualifier}|(?:リスクは)?(?:特に)?は?(?:なし|無し|ありません|ない)(?:です)?|[暂目]?前?(?:无|無|没有)(?:已知|明显)?(?:风险)?|없음|)$`,
);

function noRisks({ risks, filesChanged }: Claim): Finding[] {
  // An answer without a report has its own finding.
  if (risks === undefined && filesChanged === undefined) return [];
  const text = (risks ?? '').slice(0, 2000).toLowerCase();
  // "None. The change is small." names no risk; "None known, but Windows is untested" does.
  const [opening = '', ...rest] = text.replace(/^[^\p{L}]+/u, '').split(/[.;:,。(—–\n]| - /);
  const goesOn = /\b(?:but|though|although|however|except|beyond|may|might|could|not|untested)\b|\n\s*[-*] |ただし|但/;
  if (!nothing.test(opening.replace(/[^\p{L}]+/gu, ' ').trim()) || goesOn.test(text.slice(-rest.join(' ').length - 1)))
    return [];
  return [{ code: 'no_risks', severity: 'warning', message: 'the report names no remaining risk' }];
}
