import { is, type Node, spellCode } from '../code/node.js';
import { parse } from '../code/parse.js';
import { statementsOf } from '../code/statements.js';

/** Rust keeps tests in the file that they test. This parts the two, so that either can be laid over another version. */
export function splitInlineTests(text: string): { source: string; tests: string } {
  const parts = { source: '', tests: '' };
  let from = 0;
  for (const statement of statementsOf(parse(text, 'rust'), 'rust').filter(isTestItem)) {
    const start = statement[0]?.start ?? from;
    const last = statement.at(-1)?.end ?? from;
    const end = text[last] === ';' ? last + 1 : last;
    parts.source += text.slice(from, start);
    parts.tests += `${text.slice(start, end)}\n`;
    from = end;
  }
  return { source: parts.source + text.slice(from), tests: parts.tests };
}

function isTestItem(statement: Node[]): boolean {
  const code = spellCode(statement);
  if (/^(?:# \[ [^\]]* \] )*# \[ (?:cfg \( test \)|(?:\w+ :: )?test) \]/.test(code)) return true;
  const isModule = statement.some((node) => is(node, 'mod'));
  return isModule && /# \[ (?:\w+ :: )?test \]/.test(code) && !/\{.*# \[ cfg \( test \) \]/.test(code);
}
