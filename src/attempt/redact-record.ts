import type { Redact } from '../redact/redact.js';
import type { AttemptDetail, Ending } from '../task/attempt.js';

/** Logs and answers are redacted as they are read. File names, causes and the checks' commands can hold a secret too. */
export function redactRecord(
  ending: Ending,
  detail: AttemptDetail,
  redact: Redact,
): { ending: Ending; detail: AttemptDetail } {
  return { ending: redactEnding(ending, redact), detail: redactDetail(detail, redact) };
}

export function redactDetail(detail: AttemptDetail, redact: Redact): AttemptDetail {
  const changes = detail.changes.map(({ status, path, from }) => ({
    status,
    path: redact(path),
    from: from && redact(from),
  }));
  const checks = detail.checks.map((result) => ({
    ...result,
    check: { ...result.check, run: redact(result.check.run) },
  }));
  const awaitingReview = detail.awaitingReview && {
    ending: redactEnding(detail.awaitingReview.ending, redact),
    flags: detail.awaitingReview.flags.map((flag) => ({ ...flag, paths: flag.paths.map(redact) })),
  };
  const [claimed, ignored] = [detail.claimed.map(redact), detail.ignored?.map(redact)];
  return { ...detail, changes, checks, claimed, ignored, awaitingReview };
}

function redactEnding(ending: Ending, redact: Redact): Ending {
  const findings = ending.findings.map(({ path, ...finding }) => ({
    ...finding,
    message: redact(finding.message),
    path: path && redact(path),
  }));
  const mutants = ending.mutants && {
    ...ending.mutants,
    survived: ending.mutants.survived.map((mutant) => ({ ...mutant, path: redact(mutant.path) })),
  };
  return { ...ending, findings, mutants, cause: ending.cause && redact(ending.cause) };
}
