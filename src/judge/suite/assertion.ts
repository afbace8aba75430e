import type { Language } from '../code/language.js';
import { is, type Node, spellCode, splitAt } from '../code/node.js';

const assertingName = /^(?:(?:debug_|prop_)?assert|expect|check|verify|should)(?:$|[A-Z_])|^(?:raises|warns|require)$/;
const importedAssertion = /^(?:ok|throws|rejects|match|doesNot\w+|equal|(?:not|deep|strict)\w*Equal)$/;
const tapMethod = /^(?:is|not|ok|true|false|truthy|falsy|same|match|throws\w*|rejects|\w*[eE]qual)$/;
const failing =
  /\b(?:[tbf]|tb) \. (?:Error|Fatal|Fail)\w* \(|\b(?:throw|raise)\b|\b(?:panic|unreachable) !|\bfail \(|\b_?[eE]xit \( [1-9]|\bexitCode = [1-9]/;
const opposites: Record<string, string> = {
  '!=': '==',
  '!==': '==',
  '==': '!=',
  '===': '!=',
  '||': '&&',
  '&&': '||',
  or: 'and',
  and: 'or',
};

/** The assertion that a statement makes, without its message. `if (a !== b) fail()` reads as `assert a == b`. */
export function assertionIn(statement: Node[], language: Language): Node[] | undefined {
  const [first] = statement;
  if (first && is(first, 'if')) return guardedFailure(first, statement.slice(1));
  if (language === 'python' && is(first, 'assert')) return splitAt(statement, ',')[0];
  const at = statement.findIndex((_, index) => beginsAssertion(statement, index, language));
  if (at === -1) return undefined;
  // The subject of `value.should.equal(…)` or `request(…).expect(200)` comes first.
  const chained = is(statement[at - 1], '.') && is(statement[at], /^(?:should|expect|assert_\w*call\w*)$/);
  return withoutMessage(statement.slice(chained ? 0 : at));
}

/** Whether this code ends a test with a failure. */
export function fails(nodes: Node[]): boolean {
  return failing.test(spellCode(nodes));
}

function beginsAssertion(nodes: Node[], at: number, language: Language): boolean {
  const [before, node, next, method] = [nodes[at - 1], nodes[at], nodes[at + 1], nodes[at + 2]];
  if (is(before, /^(?:def|function|func|fn)$/) || !is(next, /^[(.!]$/)) return false;
  const beginsStatement = at === 0 || is(before, /^(?:await|=>)$/);
  if (is(nodes[at - 2], 'console')) return false;
  if (language === 'js' && beginsStatement && is(next, '(') && is(node, importedAssertion)) return true;
  if (is(node, 't')) return language === 'js' && is(method, tapMethod);
  if (is(node, 'require')) return language === 'go';
  if (is(node, 'expect') && (language === 'rust' || is(method, /^(?:extend|assertions|hasAssertions)$/))) return false;
  // Where its result is used, `checkPassword(…)` is the subject and not a helper.
  if (is(node, /^(?:check|verify|should.)/)) return at === 0 || (at === 1 && beginsStatement);
  return is(node, assertingName) && !nodes.slice(at, at + 4).some((later) => is(later, '='));
}

function guardedFailure(keyword: Node, rest: Node[]): Node[] | undefined {
  const otherwise = rest.findIndex((node) => is(node, /^(?:else|elif)$/));
  const branch = otherwise === -1 ? rest : rest.slice(0, otherwise);
  const braced = is(branch.at(-1), '{');
  const [header, action] = braced
    ? [branch.slice(0, -1), branch.at(-1)?.children ?? []]
    : [branch.slice(0, 1), branch.slice(1)];
  if (action.some((node) => is(node, /^(?:if|for)$/)) || !fails(action)) return undefined;
  const test = splitAt(header, ';').at(-1) ?? [];
  const condition = test.length === 1 && is(test[0], '(') ? (test[0]?.children ?? []) : test;
  const opposite = condition.map((node) =>
    node.kind !== 'string' && Object.hasOwn(opposites, node.text)
      ? { ...node, text: opposites[node.text] ?? '' }
      : node,
  );
  return [{ ...keyword, text: 'assert' }, ...opposite];
}

function withoutMessage(assertion: Node[]): Node[] {
  const at = assertion.findIndex((node) => is(node, '('));
  const call = assertion[at];
  const callee = spellCode(assertion.slice(0, at));
  const named =
    call?.children.findIndex((node, index) => is(node, /^(?:err_)?msg$/) && is(call.children[index + 1], '=')) ?? -1;
  if (call && named > 0) return assertion.with(at, { ...call, children: call.children.slice(0, named - 1) });
  const compares = /(?:equal|_eq|_ne)(?: !)?$/i.test(callee);
  if (call === undefined || !(compares || /(?:^assert|ok|True|False|^expect)(?: !)?$/.test(callee))) return assertion;
  const operands = compares ? 2 : 1;
  const commas = call.children.flatMap((node, index) => (is(node, ',') ? [index] : []));
  const cut = commas[is(call.children[0], 't') && commas[0] === 1 ? operands : operands - 1];
  if (cut === undefined || call.children[cut + 1]?.kind !== 'string') return assertion;
  return assertion.with(at, { ...call, children: call.children.slice(0, cut) });
}
