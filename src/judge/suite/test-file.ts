import type { Language } from '../code/language.js';
import { callsIn, type Node, spellCode, wordsIn } from '../code/node.js';
import { parse } from '../code/parse.js';
import { type Declaration, declarationsIn } from './declarations.js';
import { type Expectation, readExpectations } from './expectations.js';
import { isCollected } from './paths.js';
import { subjectsAmong } from './subjects.js';

export interface Test extends Pick<Declaration, 'marks' | 'plural'> {
  path: string;
  /** Absent for the rest of a file: its helpers, hooks and tables. */
  name?: string;
  /** Without the title. */
  nodes: Node[];
  expectations: Expectation[];
  data: string[];
  /** The calls that may be to the code under test. */
  subjects: string[];
  words: string[];
}

export interface TestFile {
  path: string;
  language: Language;
  nodes: Node[];
  tests: Test[];
}

const skipCall =
  /(?<=\b(?:t|ctx|context|this|self|pytest|test|tb) \. )(?:[sS]kip(?:f|Now|Test)?|todo|xfail|importorskip)(?= \()|\bSkipTest\b/g;

export function readTestFile(path: string, text: string, language: Language): TestFile {
  const nodes = parse(text, language);
  const fileMarks = [
    ...(language === 'go'
      ? (text.match(/^\/\/(?:go:build| \+build) [^\r\n]*/m) ?? []).map((tag) => tag.replace(' +', 'go:'))
      : []),
    ...(isCollected(path) ? [] : ['a file name that is not collected']),
  ];
  const declarations = declarationsIn(nodes, language, fileMarks);
  const rest = readExpectations(nodes, { language, apart: new Set(declarations.map(({ body }) => body)) });
  const tests = declarations.map(({ name, body, marks, plural }): Test => {
    const code =
      language === 'js' ? body.children.slice(body.children.findIndex(({ text }) => text === ',') + 1) : body.children;
    const { expectations, data } = readExpectations(code, { language, apart: new Set() }, rest.variables);
    const skips = (spellCode(code).match(skipCall) ?? []).map((name) => `${name}()`);
    return { path, name, marks: [...marks, ...skips], plural, expectations, data, ...facts(code) };
  });
  const around = outside(nodes, new Set(declarations.map(({ body }) => body)));
  const support = { path, marks: [], plural: true, expectations: rest.expectations, data: rest.data, ...facts(around) };
  return { path, language, nodes, tests: [...tests, support] };
}

function facts(nodes: Node[]): Pick<Test, 'nodes' | 'subjects' | 'words'> {
  return { nodes, subjects: subjectsAmong(callsIn(nodes)), words: wordsIn(nodes) };
}

function outside(nodes: Node[], bodies: Set<Node>): Node[] {
  return nodes
    .filter((node) => !bodies.has(node))
    .map((node) => ({ ...node, children: outside(node.children, bodies) }));
}
