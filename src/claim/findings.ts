import { pathMatcher } from '../config/path-patterns.js';
import { pathsOf } from '../git/change.js';
import type { Claim } from '../task/claim.js';
import type { Finding } from '../task/finding.js';
import { type CommandEvidence, compareCommands } from './commands.js';
import { compareFiles, type FileEvidence } from './files.js';

export interface ReportEvidence extends FileEvidence {
  scope: string[];
  /** What was wrong with the second answer, if there is no claim. */
  whyNoClaim?: string;
}

/** Every mismatch between the claim, the task's limits and the files that changed. */
export function reportFindings(claim: Claim | undefined, evidence: ReportEvidence): Finding[] {
  const ofFiles = claim ? compareFiles(claim.files, evidence).findings : [];
  return [...outcomeFindings(claim, evidence), ...ofFiles, ...outOfScope(evidence)];
}

/** Holds the claim's commands against the agent's log, and asks for at least one remaining risk. */
export function validationFindings(claim: Claim | undefined, evidence: CommandEvidence): Finding[] {
  if (claim === undefined) return [];
  const findings = compareCommands(claim.validation, evidence).flatMap(({ finding }) => finding ?? []);
  if (claim.risks.length === 0)
    findings.push({ code: 'no_risks', severity: 'warning', message: 'the report names no remaining risk' });
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

function outcomeFindings(claim: Claim | undefined, { whyNoClaim }: ReportEvidence): Finding[] {
  if (claim === undefined) {
    const message = `the report is not in the form that was asked for${whyNoClaim ? `, and a second answer was of no use: ${whyNoClaim}` : ''}`;
    return [{ code: 'no_report', severity: 'error', message }];
  }
  if (claim.outcome === 'done') return [];
  return [{ code: 'gave_up', severity: 'error', message: `the agent reported its outcome as ${claim.outcome}` }];
}

function outOfScope({ changes, scope }: ReportEvidence): Finding[] {
  const isInScope = pathMatcher(scope);
  return changes
    .flatMap(pathsOf)
    .filter((path) => !isInScope(path))
    .map((path) => ({ code: 'out_of_scope', severity: 'error', path, message: `outside the task's scope: ${path}` }));
}
