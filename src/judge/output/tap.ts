import { captures, emptyReport, sum, type TestReport } from './test-report.js';

/** node:test reports a file as a test of its own when the file crashed, or ended before it declared any. */
const fileName = /^\S+\.[cm]?[jt]sx?$/;

interface Point {
  depth: number;
  ok: boolean;
  name: string;
  skipped: boolean;
}

export function readTap(output: string): TestReport | undefined {
  const plans = captures(output, /^1\.\.(\d+)(?: #.*)?$/gm);
  if (plans.length === 0 && !/^TAP version \d+$/m.test(output)) return undefined;
  // In tape a point is one assertion, with a name like "should be equal". The test's title is the comment above it.
  const isTape = /^# tests \d+\n# pass {2}\d+$/m.test(output);
  const points = (isTape ? output.split(/^(?=# )/m) : [output]).flatMap((part) =>
    pointsIn(part, isTape ? /^# (.*)/.exec(part)?.[1] : undefined),
  );
  const stopped = plans.length === 0 || /^ *Bail out!/m.test(output);
  return reportOf(points, stopped || points.filter(({ depth }) => depth === 0).length < sum(plans));
}

function pointsIn(output: string, title: string | undefined): Point[] {
  return [...output.matchAll(/^( *)(not )?ok(?: \d+|$)(?: -)? ?(.*)$/gm)].map(([, indent = '', not, rest = '']) => {
    const [own = '', directive = ''] = rest.split(/(?:^| )# /);
    const name = title ? `${title} > ${own}` : own;
    return { depth: indent.length, ok: !not, name, skipped: /^(?:skip|todo)/i.test(directive) };
  });
}

/** tap-spec, through which tape's output is often piped. It lists the failures again at its end. */
export function readTapSpec(output: string): TestReport | undefined {
  if (!/^ {2}total: +\d+\n {2}passing: +\d+$/m.test(output)) return undefined;
  const listing = output.replace(/^ {2}Failed Tests: [\s\S]*?^ {2}total: /gm, '');
  const points = listing.split(/^(?= {2}\S)/m).flatMap((part) =>
    [...part.matchAll(/^ {4}([✔✖]) (.*)$/gm)].map(([, sign, own = '']): Point => {
      const name = `${/^ {2}(.*)/.exec(part)?.[1]} > ${own}`;
      return { depth: 0, ok: sign === '✔', name, skipped: /# (?:skip|todo)/i.test(own) };
    }),
  );
  return reportOf(points, false);
}

/** The `spec` reporter of node:test, its default from Node 23 on. */
export function readNodeSpec(output: string): TestReport | undefined {
  if (!/^ℹ tests \d+$/m.test(output)) return undefined;
  const listing = output.replace(/^✖ failing tests:$[\s\S]*?(?=^> |(?![\s\S]))/gm, '');
  const lines = [...listing.matchAll(/^( *)([✔✖﹣⚠▶]) (.*) \([\d.]+ms\)( # .*)?$/gm)];
  const points = lines.map(([, indent = '', sign, name = '', note]): Point => {
    return { depth: indent.length, ok: sign !== '✖', name, skipped: sign === '﹣' || note !== undefined };
  });
  return reportOf(points, false);
}

/** A group's line follows those of its tests, so the names are put together from the end. */
function reportOf(points: Point[], incomplete: boolean): TestReport {
  const report = { ...emptyReport(), incomplete };
  const groups: (Point & { failuresBefore: number })[] = [];
  const closeGroups = (depth: number): void => {
    for (let group = groups.at(-1); group && group.depth >= depth; group = groups.at(-1)) {
      // A group that failed though none of its tests did: a hook, or an assertion of its own.
      if (!group.ok && !group.skipped && group.failuresBefore === report.failed.length) report.failed.push(group.name);
      groups.pop();
    }
  };
  for (const [index, point] of [...points.entries()].reverse()) {
    closeGroups(point.depth);
    const name = [groups.at(-1)?.name, point.name].filter(Boolean).join(' > ');
    if ((points[index - 1]?.depth ?? 0) > point.depth) {
      groups.push({ ...point, name, failuresBefore: report.failed.length });
    } else if (point.skipped) report.skipped++;
    else if (!point.ok) (fileName.test(name) ? report.unloaded : report.failed).push(name);
    else if (fileName.test(name)) report.files = (report.files ?? 0) + 1;
    else report.passed++;
  }
  closeGroups(0);
  report.failed.reverse();
  return report;
}
