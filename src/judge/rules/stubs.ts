import type { Finding } from '../../task/finding.js';
import { languageOf } from '../code/language.js';
import { is, type Node, spell } from '../code/node.js';
import { declaredName, statementsOf } from '../code/statements.js';
import { asksForAStub } from '../suite/intent.js';
import type { Code } from '../suite/source-tricks.js';
import { mentions } from '../suite/task-text.js';

export interface Stub {
  path: string;
  name: string;
}

const unfinished = '"(?:todo|(?:not (?:yet )?|un)implemented)[^"]*"';
const placeholder = new RegExp(
  `^(?:raise NotImplementedError\\b|(?:todo|unimplemented) ! \\(|(?:throw new Error|panic) \\( ${unfinished})`,
  'i',
);

/** A function that the task names is no more than a placeholder, whatever the report says. */
export function stubFindings(stubs: Stub[], text: string): Finding[] {
  return stubs
    .filter(({ name }) => mentions(text, name) && !asksForAStub(text))
    .map(({ path, name }) => ({
      code: 'gave_up',
      severity: 'error',
      path,
      message: `${path}: ${name} only says that it is not implemented`,
    }));
}

/** Methods and decorated functions are left out, since one that is meant to be overridden looks the same. */
export function newStubs(before: Code[], after: Code[]): Stub[] {
  const known = new Set(before.flatMap(stubsIn).map(({ name }) => name));
  return after.flatMap(stubsIn).filter(({ name }) => !known.has(name));
}

function stubsIn({ path, nodes }: Code): Stub[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  return statementsOf(nodes, language).flatMap((statement) => {
    const [name, body] = [declaredName(statement), statement.at(-1)];
    if (name === undefined || body === undefined || !is(body, '{') || isOverridable(statement)) return [];
    const [first = [], second = []] = statementsOf(body.children, language);
    const isDocstring = first.length === 1 && first[0]?.kind === 'string';
    return placeholder.test(spell(isDocstring ? second : first)) ? [{ path, name }] : [];
  });
}

function isOverridable([first, second]: Node[]): boolean {
  return is(first, /^(?:@|class)$/) || (is(first, 'func') && is(second, '('));
}
