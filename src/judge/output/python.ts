import { captures, counted, sum, type TestReport, tally } from './test-report.js';

const pytestSummary = /^(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?(?:, )?)+|no tests ran) in [\d.]+s(?: \(.*\))?(?: =+)?$/gm;
const pytestFailure = /^(?:FAILED|ERROR) (\S+\.\w+(?:::[^\s[]+(?:\[.*?\](?= - |$))?)?)(?: - .*)?$/gm;

export function readPytest(output: string): TestReport | undefined {
  const summaries = captures(output, pytestSummary);
  if (summaries.length === 0) return undefined;
  const failures = captures(output, pytestFailure);
  const stopped = /^!{3,} .+ !{3,}$|^FAIL Required test coverage/m.test(output);
  return {
    ...counted(summaries, 'skipped|xfailed', 'passed|xpassed'),
    failed: failures.filter((name) => name.includes('::')),
    unloaded: failures.filter((name) => !name.includes('::')),
    incomplete: stopped || failures.length < tally(summaries, 'failed|errors?'),
  };
}

export function readUnittest(output: string): TestReport | undefined {
  const runs = captures(output, /^Ran (\d+) tests? in [\d.]+s$/gm);
  if (runs.length === 0) return undefined;
  const endings = captures(output, /^(?:OK|FAILED|NO TESTS RAN) \((.*)\)$/gm).join(', ');
  const count = (label: string): number => sum(captures(endings, new RegExp(`(?:^|, )(?:${label})=(\\d+)`, 'g')));
  const failures = captures(output, /^={20,}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (.+)$/gm);
  const isWhole = (name: string): boolean => /_FailedTest|^setUp(?:Class|Module) /.test(name);
  const skipped = count('skipped|expected failures');
  // Each failed subtest is listed, though its test counts once.
  const failedTests = new Set(failures.map((name) => name.replace(/\) .*/, ')'))).size;
  return {
    passed: Math.max(0, sum(runs) - skipped - failedTests),
    skipped,
    failed: failures.filter((name) => !isWhole(name)),
    unloaded: failures.filter(isWhole),
    incomplete: failures.length < count('failures|errors'),
  };
}
