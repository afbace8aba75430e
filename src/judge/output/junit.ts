import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { emptyReport, type TestReport } from './test-report.js';

interface Element {
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  skipped?: unknown;
  failure?: unknown;
  error?: unknown;
  '@_name'?: string;
  '@_classname'?: string;
}

const parser = new XMLParser({
  ignoreAttributes: false,
  isArray: (tag): boolean => /^test(?:suites?|case)$/.test(tag),
});

export function readJunit(output: string): TestReport | undefined {
  const start = output.search(/<testsuites?[\s>]/);
  const end = output.indexOf('>', output.lastIndexOf('</testsuite'));
  const xml = output.slice(start, end + 1);
  if (start === -1 || XMLValidator.validate(xml) !== true) return undefined;
  const report = emptyReport();
  const visit = (element: Element, suite: string | undefined): void => {
    for (const test of element.testcase ?? []) {
      if (test.skipped !== undefined) report.skipped++;
      else if (test.failure === undefined && test.error === undefined) report.passed++;
      else report.failed.push([suite, test['@_classname'], test['@_name']].filter(Boolean).join(' > '));
    }
    for (const inner of [...(element.testsuites ?? []), ...(element.testsuite ?? [])]) visit(inner, inner['@_name']);
  };
  visit(parser.parse(xml), undefined);
  return report;
}
