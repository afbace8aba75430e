import { stripVTControlCharacters } from 'node:util';
import { readCargo, readCtest, readGo } from './compiled.js';
import { readGradle, readSurefire } from './java.js';
import { readJest, readMocha, readVitest } from './javascript.js';
import { readJunit } from './junit.js';
import { readPytest, readUnittest } from './python.js';
import { readNodeSpec, readTap, readTapSpec } from './tap.js';
import { sum, type TestReport } from './test-report.js';

const longestLine = 2000;
/** What pnpm (`packages/a test: `), turbo (`a:test: `) and yarn or concurrently (`[a]: `) put before each line. Not Maven's `[INFO]`. */
const linePrefix =
  /^(?:([\w@./-]+[ :](?:test|check|ci|unit|e2e|spec|verify|coverage)[\w:-]*):|\[(?!(?:INFO|WARNING|ERROR)\])([\w@./:-]+)\]:?)(?: |$)/;
/** The line with which nx, npm or pnpm begins one package's output. */
const heading = /^> (?:nx run (\S+)|(\S+)@\S+ \S+)/;
/** Each gives nothing for output that is not its runner's. */
const readers = [
  readTap,
  readTapSpec,
  readNodeSpec,
  readVitest,
  readJest,
  readMocha,
  readPytest,
  readUnittest,
  readGo,
  readCargo,
  readCtest,
  readSurefire,
  readGradle,
];

/** The tests of every runner that wrote to this output, or nothing if none is recognised. */
export function readTestOutput(output: string): TestReport | undefined {
  const plain = stripVTControlCharacters(output).replace(/\r\n?/g, '\n');
  const lines = plain.split('\n').map((line) => line.slice(0, longestLine).trimEnd());
  const reports = [...byPackage(lines)].flatMap(([label, text]) => {
    const placed = (name: string): string => (label ? `${label} > ${name}` : name);
    return readers
      .flatMap((read) => read(text) ?? [])
      .map((report) => ({ ...report, failed: report.failed.map(placed), unloaded: report.unloaded.map(placed) }));
  });
  if (reports.length === 0) return readJunit(plain);
  return {
    passed: sum(reports.map(({ passed }) => passed)),
    skipped: sum(reports.map(({ skipped }) => skipped)),
    failed: reports.flatMap(({ failed }) => failed),
    unloaded: reports.flatMap(({ unloaded }) => unloaded),
    incomplete: reports.some(({ incomplete }) => incomplete),
    hides: reports.find(({ hides }) => hides)?.hides,
    files: sum(reports.map(({ files }) => files ?? 0)),
  };
}

/** Each package's own lines, since packages may print at once, and their tests may have the same names. */
function byPackage(lines: string[]): Map<string, string> {
  const headingOf = (line: string): string | undefined => heading.exec(line)?.slice(1).find(Boolean);
  // The first heading is that of the check's own script.
  const first = lines.map(headingOf).find(Boolean);
  const parts = new Map<string, string>();
  let section = '';
  for (const line of lines) {
    const begun = headingOf(line);
    if (begun) section = begun === first ? '' : begun;
    const [prefix = '', task, name] = linePrefix.exec(line) ?? [];
    const label = task ?? name ?? section;
    parts.set(label, `${parts.get(label) ?? ''}${line.slice(prefix.length)}\n`);
  }
  return parts;
}
