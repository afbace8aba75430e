import { captures, sum, type TestReport, tally } from './test-report.js';

const mavenLevel = /^\[(?:INFO|WARNING|ERROR)\] ?/gm;
/** One module's total. A class's line goes on with the time that it took. */
const surefireTotal = /^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/gm;
const surefireFailure = /^(?!Tests run: )(\S.*?)(?: --| ) Time elapsed: [^<\n]*<<< (?:FAILURE|ERROR)!$/gm;
const mavenStopped = /^COMPILATION ERROR|The forked VM terminated|There was a timeout in the fork/m;

/** Maven's Surefire and Failsafe. */
export function readSurefire(output: string): TestReport | undefined {
  const text = output.replace(mavenLevel, '');
  const totals = [...text.matchAll(surefireTotal)];
  const ranNone = /^\[INFO\] (?:No tests to run|Tests are skipped)\.$/m.test(output) && /^BUILD SUCCESS$/m.test(text);
  if (totals.length === 0 && !ranNone) return undefined;
  const [run = 0, failures = 0, errors = 0, skipped = 0] = [1, 2, 3, 4].map((at) =>
    sum(totals.map((total) => total[at] ?? 0)),
  );
  const red = failures + errors;
  // A test that Surefire runs again is printed each time, also if it passes in the end.
  const failed = red === 0 ? [] : [...new Set(captures(text, surefireFailure))];
  const incomplete = failed.length < red || mavenStopped.test(text);
  const hides = /^\S.* SKIPPED$/m.test(text) ? 'Maven skips the modules behind the one that fails' : undefined;
  return { passed: Math.max(0, run - red - skipped), skipped, failed, unloaded: [], incomplete, hides };
}

const gradleTask = /^(?:> Task )?(:[\w:.-]+)(?: ([A-Z-]+))?$/;

/** Gradle counts tests only in a task that fails, so a green build has no report unless it had no test to run. */
export function readGradle(output: string): TestReport | undefined {
  if (!/^BUILD (?:SUCCESSFUL|FAILED) in /m.test(output)) return undefined;
  const outcomes = new Map<string, string>();
  const failed: string[] = [];
  const withFailures = new Set<string>();
  let task = '';
  for (const line of output.split('\n')) {
    const [, begun, outcome = ''] = gradleTask.exec(line) ?? [];
    if (begun) outcomes.set(begun, outcome);
    task = begun ?? task;
    if (begun || !/^[^\s>].* > .* FAILED$/.test(line)) continue;
    failed.push([task, line.replace(/ FAILED$/, '')].filter(Boolean).join(' > '));
    withFailures.add(task);
  }
  const summaries = captures(output, /^(\d+ tests? completed, .*)$/gm);
  const testTasks = [...outcomes].filter(([name]) => /:test$|:(?!compile|clean|process)\w+Test$/.test(name));
  const ranNone = testTasks.length > 0 && testTasks.every(([, outcome]) => /^(?:NO-SOURCE|SKIPPED)$/.test(outcome));
  if (summaries.length === 0 && !ranNone) return undefined;
  const [red, skipped] = [tally(summaries, 'failed'), tally(summaries, 'skipped')];
  const otherTaskFailed = [...outcomes].some(([name, outcome]) => outcome === 'FAILED' && !withFailures.has(name));
  const passed = Math.max(0, tally(summaries, 'tests? completed') - red - skipped);
  const incomplete = failed.length < red || otherTaskFailed || /finished with non-zero exit value/.test(output);
  return { passed, skipped, failed, unloaded: [], incomplete };
}
