import { captures, counted, emptyReport, type TestReport, tally } from './test-report.js';

const goPackage = /^(ok {2}|FAIL|\? {3})\t(\S+)[\t ](.*)$/;
const goTest = /^ *--- (PASS|FAIL|SKIP): (\S+)/;

export function readGo(output: string): TestReport | undefined {
  const incomplete = /^(?:panic: |fatal error: |FAIL\t\S+ \[(?:build|setup) failed\])/m.test(output);
  const report = { ...emptyReport(), files: 0, incomplete };
  let tests: { result: string; name: string }[] = [];
  let recognised = false;
  for (const line of output.split('\n')) {
    const [, result, name] = goTest.exec(line) ?? [];
    if (result && name) tests.push({ result, name });
    const [, ending, path = '', note = ''] = goPackage.exec(line) ?? [];
    if (ending === undefined) continue;
    recognised = true;
    // A parent passes even if all of its subtests were skipped, and fails whenever one of them does.
    const parents = new Set(tests.map((test) => `${test.result === 'FAIL'} ${test.name.replace(/\/?[^/]*$/, '')}`));
    const own = tests.filter((test) => !parents.has(`${test.result === 'FAIL'} ${test.name}`));
    const named = (wanted: string): string[] =>
      own.filter((test) => test.result === wanted).map((test) => `${path} > ${test.name}`);
    report.passed += named('PASS').length;
    report.skipped += named('SKIP').length;
    report.failed = report.failed.concat(named('FAIL'));
    if (ending === 'FAIL' && named('FAIL').length === 0) report.unloaded.push(path);
    if (ending.startsWith('ok') && tests.length === 0 && !note.includes('no tests to run')) report.files++;
    tests = [];
  }
  return recognised ? report : undefined;
}

export function readCargo(output: string): TestReport | undefined {
  const started = captures(output, /^running (\d+) tests?$/gm);
  if (started.length === 0) return undefined;
  const summaries = captures(output, /^test result: \w+\. (.*)$/gm);
  const failed = output.split(/^ +(?:Running|Doc-tests) /m).flatMap((part, index) => {
    const target = index === 0 ? '' : `${/^(?:unittests )?(\S+)/.exec(part)?.[1]} > `;
    const names = captures(part, /^failures:\n((?: {4}.+\n)+)\ntest result/gm).flatMap((list) => list.split('\n'));
    return names.filter(Boolean).map((name) => target + name.trim().replace(/ \(line \d+\)/, ''));
  });
  // Without --no-fail-fast, cargo stops at the first target that fails, and prints no list of such targets.
  const stopped = failed.length > 0 && !/^error: \d+ targets? failed/m.test(output);
  const incomplete = stopped || summaries.length < started.length || failed.length < tally(summaries, 'failed');
  return { ...counted(summaries, 'ignored'), failed, incomplete };
}

const ctestResult = /^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?: {3}|\*{3})(\w.*?) +[\d.]+ sec$/gm;

export function readCtest(output: string): TestReport | undefined {
  const results = [...output.matchAll(ctestResult)].map(([, name = '', result = '']) => ({ name, result }));
  if (results.length === 0 && !/^No tests were found!!!$/m.test(output)) return undefined;
  const passed = results.filter(({ result }) => result === 'Passed').length;
  const failed = results.filter(({ result }) => !/^(?:Passed|Skipped|Not Run \(Disabled\))$/.test(result));
  const skipped = results.length - passed - failed.length;
  const hides =
    failed.length > 0 ? 'a test that CTest runs is a whole program, and more may fail inside it' : undefined;
  return { ...emptyReport(), passed, skipped, failed: failed.map(({ name }) => name), hides };
}
