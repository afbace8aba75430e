import { argumentListsOf, calleeOf, isCall, isString } from './calls.js';
import { type Item, isTestAttribute } from './inline-tests.js';
import { fieldOf, partsOf, type SyntaxNode } from './parse.js';

/** A test or a group of tests, as the source declares it. */
export interface Declaration {
  /** A title that is computed is `${its code}`. */
  title: string;
  isGroup: boolean;
  body?: SyntaxNode;
  /** Whatever keeps it from running or from failing, such as `skip`. */
  marks: string[];
  /** Its tables of cases and its other decorators. */
  inputs: SyntaxNode[];
}

const jsHead = /^(?:[xf]?(?:it|test|describe)|specify|suite|context)$/;
const jsModifier = /^(?:each|for|concurrent|sequential|serial|parallel|shuffle|describe|it|test)$/;
const jsMark = /^(?:skip|skipIf|runIf|if|todo|only|fails|failing|fail|fixme|expectFailure)$/;
const skipCall = /^(?:s?t|tb|this|self|ctx|context|test|pytest|unittest)\.(?:skip(?:f|Now|Test)?|xfail|todo)$/i;
const pythonMark = /^@(?:\w+\.)*(skip\w*|xfail|expectedFailure)\b/;
const rustMark = /^#\[(ignore|should_panic|cfg(?:_attr)?\((?!test\)).*\))/s;

export function isFunction({ type }: SyntaxNode): boolean {
  return /^(?:arrow_function|function_\w+|func_literal|lambda|closure_expression|method_\w+)$/.test(type);
}

/** `test('…', () => …)` and its relatives, and the subtests `t.test(…)` and `t.Run(…)`. */
export function calledDeclaration(node: SyntaxNode): Declaration | undefined {
  if (node.type !== 'call_expression') return undefined;
  const [head = '', ...rest] = calleeOf(node).split('.');
  const [title, ...others] = partsOf(fieldOf(node, 'arguments'));
  const callback = others.findLast(isFunction);
  const isKnown = jsHead.test(head) && rest.every((word) => jsMark.test(word) || jsModifier.test(word));
  const isSubtest = callback !== undefined && rest.length === 1 && /^(?:test|Run|skip)$/.test(rest[0] ?? '');
  if (title === undefined || !(isSubtest || (isKnown && (callback || isString(title))))) return undefined;
  const options = others.filter(({ type }) => type === 'object').flatMap(partsOf);
  const switchedOn = options.filter((pair) => fieldOf(pair, 'value')?.text !== 'false');
  const words = [...rest, ...switchedOn.map((pair) => (fieldOf(pair, 'key') ?? pair).text)];
  const byPrefix = isKnown && /^[xf]/.test(head) ? [head.startsWith('x') ? 'skip' : 'only'] : [];
  return {
    title: isString(title) ? title.text.slice(1, -1).replace(/\\(['"`\\])/g, '$1') : `\${${title.text}}`,
    isGroup: /describe|suite|context/.test([head, ...rest].join()),
    body: callback ? fieldOf(callback, 'body') : others.at(-1),
    marks: [...byPrefix, ...words.filter((word) => jsMark.test(word))],
    inputs: rest.some((word) => /^(?:each|for)$/.test(word)) ? argumentListsOf(node).slice(-2, -1) : [],
  };
}

/** The functions, classes and modules that Python's, Go's and Rust's runners collect. */
export function namedDeclaration({ item, attributes }: Item): Declaration | undefined {
  const node = fieldOf(item, 'definition') ?? item;
  const title = fieldOf(node, 'name')?.text ?? '';
  const decorators = [...attributes, ...item.children.filter(({ type }) => type === 'decorator')];
  const markOf = ({ text }: SyntaxNode): string | undefined => (pythonMark.exec(text) ?? rustMark.exec(text))?.[1];
  const isClass = node.type === 'class_definition';
  const isGroup = isClass || node.type === 'mod_item';
  const isPythonTest = node.type === 'function_definition' && title.startsWith('test');
  const isFixture = decorators.some(({ text }) => /^@(?:\w+\.)*fixture\b/.test(text));
  const isGoFunction = /^(?:function|method)_declaration$/.test(node.type) && item.text.startsWith('func ');
  const isGoTest = isGoFunction && /^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(title);
  const isRustTest = node.type === 'function_item' && attributes.some(isTestAttribute);
  if (!(isGroup || (isPythonTest && !isFixture) || isGoTest || isRustTest)) return undefined;
  const marks = decorators.flatMap((decorator) => markOf(decorator) ?? []);
  if (isClass && !title.startsWith('Test') && !fieldOf(node, 'superclasses'))
    marks.unshift('a class name that is not collected');
  const isInput = (each: SyntaxNode): boolean =>
    /should_panic|case\b/.test(each.text) || (each.type === 'decorator' && !markOf(each));
  return { title, isGroup, body: fieldOf(node, 'body'), marks, inputs: decorators.filter(isInput) };
}

/** The mark of a statement that switches off the test or the file that it is in, such as `t.Skip()`. */
export function skipMarkOf(node: SyntaxNode): string | undefined {
  if (isCall(node)) return skipCall.test(calleeOf(node)) && !calledDeclaration(node) ? 'skip' : undefined;
  if (node.type === 'inner_attribute_item') return /^#!\[(cfg\((?!test\)).*\))/.exec(node.text)?.[1];
  if (node.type !== 'assignment') return undefined;
  return /^pytestmark\b.*?\b(skip\w*|xfail)\b|^(__test__ = False)/s.exec(node.text)?.slice(1).find(Boolean);
}
