import { is, type Node, spell } from '../code/node.js';

const matcher =
  /^(?:assert|expect|to[A-Z]|should|not[A-Z]|Not[A-Z])|[eE]qual|^(?:ok|is|not|throws|rejects|raises|match|approx|True|False|Nil|Contains|(?:No)?Error\w*|Fatalf?|Run|Parallel|Helper)$/;
const builtIn =
  /^(?:if|for|in|and|or|return|async|await|func|function|catch|require|import|len|str|int|float|list|dict|set|sorted|type|isinstance|typeof|abs|String|Number|Some|Ok|Err|unwrap|to_string|from|new|map|forEach|includes|join|stringify|now|time|today|random|sleep|fetch|open|print|println|log|Logf?|Printf|Println|Sprintf)$/;

/** The calls that may be to the code under test. */
export function subjectsAmong(calls: string[]): string[] {
  return [...new Set(calls)].filter((name) => !matcher.test(name) && !builtIn.test(name));
}

/** The calls whose results an assertion looks at, with their arguments. */
export function inputsOf(nodes: Node[]): string {
  const inputs = nodes.map((node, at) => {
    if (node.kind !== 'group') return '';
    const callee = nodes[at - 1];
    const isSubject = is(node, '(') && callee?.kind === 'word' && subjectsAmong([callee.text]).length > 0;
    return isSubject && !/^[A-Z]\w*(?:Error|Exception)$/.test(callee.text)
      ? spell([callee, node])
      : inputsOf(node.children);
  });
  return inputs.join('');
}
