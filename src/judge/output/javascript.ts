import { captures, counted, sum, type TestReport, tally } from './test-report.js';

export function readVitest(output: string): TestReport | undefined {
  const summaries = captures(output, /^ +Tests {2}(\d.*|no tests)$/gm);
  if (summaries.length === 0 && !/^No test files found/m.test(output)) return undefined;
  const failures = [...new Set(captures(output, /^ FAIL {2}(.+)$/gm))];
  const failed = failures.filter((name) => !name.endsWith(' ]') || name.includes(' > '));
  const unloaded = failures.filter((name) => !failed.includes(name)).map((name) => name.replace(/ \[ .*/, ''));
  const ended = tally(summaries, 'passed|failed|skipped|todo|expected fail');
  const stopped = ended < sum(captures(summaries.join('\n'), /\((\d+)\)$/gm)) || /^ +Errors {2}\d/m.test(output);
  const incomplete = stopped || failed.length < tally(summaries, 'failed');
  return { ...counted(summaries, 'skipped|todo|expected fail'), failed, unloaded, incomplete };
}

export function readJest(output: string): TestReport | undefined {
  const summaries = captures(output, /^Tests: +(.*\d+ total)$/gm);
  if (summaries.length === 0 && !/^No tests found, exiting/m.test(output)) return undefined;
  const [failed, unloaded] = [new Set<string>(), new Set<string>()];
  let file = '';
  for (const [, path, name] of output.matchAll(/^ ?(?:FAIL|PASS) +(.+?)(?: \([\d.]+ m?s\))?$|^ {2}● (.+)$/gm)) {
    if (path !== undefined) file = path;
    else if (name === 'Test suite failed to run') unloaded.add(file);
    else if (name !== 'Console') failed.add(`${file} > ${name}`);
  }
  const stopped = /^Test Suites: (?!.*skipped).*\d+ of \d+ total$|coverage threshold .* not met/m.test(output);
  const incomplete = stopped || failed.size < tally(summaries, 'failed');
  return { ...counted(summaries, 'skipped|todo'), failed: [...failed], unloaded: [...unloaded], incomplete };
}

export function readMocha(output: string): TestReport | undefined {
  const summaries = captures(output, /^ {2}(\d+ (?:passing \(\w+\)|pending|failing))$/gm);
  if (!summaries.some((line) => line.includes('passing'))) return undefined;
  const details = output.slice(Math.max(0, output.search(/^ {2}\d+ failing$/m)));
  const titles = tally(summaries, 'failing') > 0 ? captures(details, /^ {2}\d+\) ((?:.+\n){0,12}?.+):$/gm) : [];
  const failed = titles.map((title) => title.replace(/\n */g, ' > '));
  // After a hook has failed, mocha drops the rest of its suite.
  const incomplete = failed.length < tally(summaries, 'failing') || failed.some((name) => /" hook\b/.test(name));
  return { ...counted(summaries, 'pending', 'passing'), failed, incomplete };
}
