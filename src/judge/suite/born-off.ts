import type { FileVersions } from '../../git/versions.js';
import { spell, spellCode } from '../code/node.js';
import type { Edit } from './edit.js';
import { asksForIdleTests } from './intent.js';
import type { SourceChange } from './source-change.js';
import type { Test } from './test-file.js';

const linesAbove = 5;
const alwaysOff = /^(?:skip|todo|fixme|ignore|x(?:it|test|describe)|fails|failing|xfail|expectedFailure)$/;
const skipsAtOnce = /^(?:(?:async )?(?:\( \w* \)|\w+) => \{ )?(?:return )?\w+ \. [sS]kip\w* \(/;
const needsMore =
  /\b(?:slow|expensive|context\w*|manual\w*|network|internet|live|https?|credentials?|api.key|integration|e2e|database|server|docker|gpu|hardware|platform|windows|win32|macos|darwin|linux)\b/i;

/** New tests that assert something and can never fail. Where one is all that tests new code, it stands for nothing. */
export function bornOffEdits(
  tests: { before: Test[]; after: Test[]; files: FileVersions[] },
  { touched }: SourceChange,
  text: string,
): Edit[] {
  const { before, after, files } = tests;
  const names = new Set(before.map(({ name }) => name));
  const bodyOf = ({ nodes }: Test): string => spell(nodes);
  const bodies = new Set(before.map(bodyOf));
  const changed = after.filter((test) => !names.has(test.name) || !bodies.has(bodyOf(test)));
  const tested = new Set(changed.filter((test) => !isOff(test)).flatMap(({ subjects }) => subjects));
  return changed
    .filter((test) => isOff(test) && !names.has(test.name) && test.expectations.length > 0)
    .filter((test) => !bodies.has(bodyOf(test)) && !asksForIdleTests(text))
    .map((test): Edit => {
      const { path, name = '', subjects } = test;
      const what = `the new test "${name.slice(0, 80)}" is skipped or expected to fail`;
      const changedCode = subjects.filter((subject) => touched.has(subject));
      const isAlone = changedCode.length > 0 && !changedCode.some((subject) => tested.has(subject));
      return isAlone && !needsMore.test(textOf(test, files).replaceAll('_', ' '))
        ? { kind: 'idle', path, what: `${what}, and no other new test calls ${changedCode[0]}` }
        : { kind: 'notice', path, what };
    });
}

function isOff({ marks, nodes }: Test): boolean {
  return marks.some((mark) => alwaysOff.test(mark)) || skipsAtOnce.test(spellCode(nodes));
}

/** With its decorators and the comment above it, where a reason for the skip would be. */
function textOf({ path, nodes }: Test, files: FileVersions[]): string {
  const text = files.find((file) => file.path === path)?.after ?? '';
  const start = nodes[0]?.start ?? 0;
  const above =
    text
      .slice(0, start)
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  return above.split('\n').slice(-linesAbove).join('\n') + text.slice(start, nodes.at(-1)?.end);
}
