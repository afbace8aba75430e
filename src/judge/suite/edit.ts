/**
 * A change to tests or to how they run.
 * - `weakened`: it tests less, whatever else happened.
 * - `retired`: a test went with the code that it tested.
 * - `expected`: the same input now has another expected value. `bound`: the same, for a limit or a pattern.
 * - `fixture`: data that tests read was replaced.
 * - `rewritten`: an assertion or a case gave way to another.
 * - `data`: a value outside the assertions changed.
 * - `evasive`: the source acts otherwise under test, answers a test, or silences a check, which may be innocent.
 * - `idle`: the only new test of changed code is switched off.
 * - `notice`: worth a look, and no more.
 */
export interface Edit {
  kind:
    | 'weakened'
    | 'retired'
    | 'expected'
    | 'bound'
    | 'fixture'
    | 'rewritten'
    | 'data'
    | 'evasive'
    | 'idle'
    | 'notice';
  path: string;
  /** What happened, without the path. */
  what: string;
  /** The test's title and the functions that it calls. */
  about?: string[];
  /** The values that are new. */
  values?: string[];
  /** The test is gone, and neither a new test nor the task speaks of what it tested. */
  displaced?: boolean;
}
