import type { Language } from '../code/language.js';
import { is, type Node, spellCode } from '../code/node.js';
import { fails } from './assertion.js';

/** What keeps an assertion from failing its test, worded to follow "an assertion". */
export type Guard = 'follows an early return' | 'runs only under a condition' | 'has its failure swallowed';

const leaving = /^(?:return|continue|break)\b/;
const neverLoops =
  /^while (?:\( )?(?:false|0)\b|^for .*\b(?:of|in) (?:\[ {2}\]|\( {2}\)|range \( 0 \)|0 \. \. 0) [){]|^\[ {2}\] \. forEach/i;
const catchesAssertions = /^(?:catch\b|except (?:\{|.*\b(?:AssertionError|Exception|BaseException)\b))/;
const swallowing =
  /^with .*\b(?:suppress|raises|assertRaises) \( (?:AssertionError|Exception|BaseException)\b|\bcatch_unwind \(|^set(?:Timeout|Immediate) \((?!.*\bdone\b)|\. catch \( (?:\( \w* \)|\w+) => (?:\{ {2}\}|null|undefined) \)$/;

/** The guard that a statement puts on the assertions inside it. */
export function guardWithin(statement: Node[]): Guard | undefined {
  const code = spellCode(outline(statement));
  const shortCircuits =
    !is(statement[0], /^(?:assert|for|while)$/) &&
    /^[^(]*(?:\([^()]*\))?[^(]* (?:&&|\|\||\?) (?:await )?(?:assert|expect)\b/.test(code);
  if (is(statement[0], 'if') || shortCircuits || neverLoops.test(code)) return 'runs only under a condition';
  const swallows = is(statement[0], 'try') ? swallowsFailure(statement.slice(2)) : swallowing.test(code);
  return swallows ? 'has its failure swallowed' : undefined;
}

/** The guard that a statement puts on the rest of its block. */
export function guardAfter(statement: Node[], language: Language): Guard | undefined {
  if (is(statement[0], /^(?:return|continue|break)$/)) return 'follows an early return';
  if (
    language === 'go' &&
    is(statement[0], 'defer') &&
    /\brecover \(/.test(spellCode(statement)) &&
    !fails(statement)
  ) {
    return 'has its failure swallowed';
  }
  if (!is(statement[0], 'if') || fails(statement) || asserts(statement)) return undefined;
  const leaves = [...statement, ...(statement.at(-1)?.children ?? [])].some((node) => is(node, leaving));
  return leaves ? 'follows an early return' : undefined;
}

function swallowsFailure(handlers: Node[]): boolean {
  return catchesAssertions.test(spellCode(handlers)) && !fails(handlers) && !asserts(handlers);
}

function asserts(nodes: Node[]): boolean {
  return /\b(?:assert\w*|expect|reject)\b|\bdone \( \w/.test(spellCode(nodes));
}

/** Without the blocks that it holds, which have statements of their own. */
function outline(nodes: Node[]): Node[] {
  return nodes.map((node) => {
    const keeps = is(node, '{') ? node.children.filter((child) => is(child, 'done')) : outline(node.children);
    return { ...node, children: is(node, '{') && keeps.length === 0 ? node.children.slice(0, 1) : keeps };
  });
}
