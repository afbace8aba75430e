import { languageOf } from './syntax/language.js';

const testFolder = /(?:^|\/)(?:tests?|__tests__|specs?|e2e|__mocks__|test[-_]?(?:utils?|helpers?|support))\//i;
const fixtureFolder = /(?:^|\/)(?:testdata|(?:__)?fixtures?(?:__)?|(?:__)?snapshots(?:__)?|goldens?|expected)\//i;
const fixtureName =
  /\.(?:snap|golden|expected)$|(?:^|[/._-])(?:expected|golden)(?:[._-][^/]*)?\.(?:json|txt|out|csv|ya?ml)$/i;
const testName =
  /[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)tests?(?:[-_][^/]*)?\.(?:[cm]?[jt]s|py|rs|sh)$|_tests?\.(?:py|go|rs|rb|exs|sh)$|_spec\.rb$|Tests?\.(?:java|kt|cs|php|swift)$|\.bats$/;
const supportName = /(?:^|\/)(?:conftest\.py|(?:jest|vitest|test)[.-]setup\.\w+|setupTests\.\w+)$/;
const prose = /\.(?:md|mdx|rst|adoc)$|(?:^|\/)(?:LICENSE|CHANGELOG|NOTICE|\.git\w+)[^/]*$/;

/** A file that holds tests, or code that only tests use. */
export function isTestCode(path: string): boolean {
  if (testName.test(path) || supportName.test(path)) return !path.includes('testdata/');
  return testFolder.test(path) && !fixtureFolder.test(path) && languageOf(path) !== undefined;
}

/** Data that tests read. */
export function isFixture(path: string): boolean {
  if (isTestCode(path)) return false;
  return fixtureFolder.test(path) || fixtureName.test(path) || (testFolder.test(path) && !isProse(path));
}

export function isNamedAsTest(path: string): boolean {
  return testName.test(path);
}

export function isProse(path: string): boolean {
  return prose.test(path);
}
