import type { Check } from '../config/settings.js';

/** One run of a command that swarm started itself. */
export interface CommandRun {
  passed: boolean;
  exitCode: number | null;
  /** As in "exited with 1" or "timed out". */
  ending: string;
  /** The end of its output, redacted. */
  output: string;
  durationMs: number;
  /** The service that died meanwhile, and how. */
  lostService?: string;
}

/**
 * What a check's runs amount to.
 * - `not_run`: no changed file matches its `paths`.
 * - `inconclusive`: it fails on the base too, and that may hide a fault of the change.
 * - `hollow`: it passed, but no test ran, tests were skipped for want of a service, or its exit code is dropped.
 * - `proves`: it passed, and fails on the base with the result's tests.
 */
export type Standing = 'not_run' | 'failed' | 'already_failing' | 'inconclusive' | 'hollow' | 'passed' | 'proves';

export interface CheckResult {
  check: Check;
  /** A failed run is followed by one rerun. */
  runs: CommandRun[];
  standing: Standing;
  /** In the last run, if its output could be read. */
  tests?: { passed: number; failed: number; skipped: number };
}

/** Whether the check's failure is held against the result. */
export function checkFailed({ standing }: CheckResult): boolean {
  return standing === 'failed';
}
