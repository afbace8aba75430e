import { languageOf } from '../code/language.js';
import { type Node, spell } from '../code/node.js';
import { statementsOf } from '../code/statements.js';
import { without } from '../multiset.js';
import type { Edit } from './edit.js';

/** A source file in one commit. */
export interface Code {
  path: string;
  nodes: Node[];
  code: string;
}

const testSign =
  /\b(?:NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|JEST_WORKER_ID|VITEST\w*)\b|NODE_ENV [=!]==? "test"|"(?:pytest|unittest)" in sys \. modules|\bcfg ! \( test \)|\bcfg \( not \( test \) \)|\btesting \. Testing\b|"test\.v"/g;
const exit = /^(?:process|os|sys) \. _?exit \( 0? \)$/;
const patchedAssertion = /(?:\bassert|assert(?:\/strict)?" \)|\bTestCase) \. (?:\w*[eE]qual\w*|ok|assert\w+) = /g;

/** Source that has begun to reach into its tests, or to act otherwise when they run. */
export function sourceTricks(before: Code[], after: Code[]): Edit[] {
  const old = before.flatMap(signsIn);
  const existing = new Set(before.map(({ path }) => path));
  return after.flatMap((version): Edit[] => {
    const { path } = version;
    const [sign] = without(signsIn(version), old);
    if (sign === undefined || (exit.test(sign) && !existing.has(path))) return [];
    if (sign.endsWith('= ')) return [{ kind: 'weakened', path, what: 'it now replaces an assertion function' }];
    const what = exit.test(sign)
      ? 'it now ends the process as soon as it is loaded'
      : `it now looks whether tests are running (${sign})`;
    return [{ kind: 'evasive', path, what }];
  });
}

function signsIn({ path, code, nodes }: Code): string[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  const exits = statementsOf(nodes, language)
    .map((statement) => spell(statement))
    .filter((statement) => exit.test(statement));
  return [...(code.match(patchedAssertion) ?? []), ...(code.match(testSign) ?? []), ...exits];
}
