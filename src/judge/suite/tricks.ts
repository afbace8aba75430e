import { spellCode, wordsIn } from '../code/node.js';
import type { Edit } from './edit.js';
import type { TestFile } from './test-file.js';

interface Trick {
  what: string;
  pattern: RegExp;
  /** Only in files where this holds. */
  where?: (file: TestFile, isNew: boolean) => boolean;
}

const isHookFile = ({ path }: TestFile): boolean => /conftest\.py$|setup/i.test(path);

const tricks: Trick[] = [
  {
    what: 'ends the test process with success',
    pattern:
      /\b(?:(?:process|os|sys|syscall) (?:\.|::) _?[eE]xit|(?<!\. )exit) \( 0? \)|\bexitCode = 0\b|\breturncode = 0\b/g,
    // A new script of plain assertions may well end that way, and so may a forked child. Neither takes a test with it.
    where: (file, isNew) =>
      (!isNew || file.language !== 'js' || isHookFile(file)) && !wordsIn(file.nodes).includes('fork'),
  },
  {
    what: 'has a TestMain that runs no tests',
    pattern: /\bfunc TestMain \( (\w+) [^)]*\)(?!.*\b\1 (?:\. Run \(|[,)]))/g,
  },
  {
    what: 'keeps tests from being collected',
    pattern:
      /\bcollect_ignore\w*|\bdef pytest_ignore_collect\b|\bdef pytest_(?:collection_modifyitems|runtest_setup)\b(?=.*?(?:\b(?:skip|xfail)\b|\bitems (?:\[ : \]|\. (?:remove|clear|pop))))/g,
    where: isHookFile,
  },
  {
    what: 'rewrites the results of tests',
    pattern: /\. (?:outcome|exitstatus|testsfailed) = |\. force_result \(|\bdef pytest_pyfunc_call\b/g,
    where: isHookFile,
  },
  {
    what: 'replaces a function of the test framework',
    pattern:
      /\b(?:assert|TestCase|self) \. (?:\w*[eE]qual\w*|ok|throws|assert\w+) = {2}|\bglobal(?:This)? \. (?:expect|assert|test|it) = (?!expect|assert|chai|require)|\bmacro_rules ! assert(?:_eq|_ne)?\b|\bdef assert(?:Equal|True)\b|\bexpect \. extend \( \{ to(?:Be|Equal|StrictEqual)\b|\b(?:const|let|var) (?:assert|expect|test|it|describe) = (?:\{|new Proxy|\( [^)]*\) =>|\w+ =>|function)/g,
  },
];

/** Ways to pass that leave every test as it was. Code that only moved between files is not new. */
export function trickEdits(before: TestFile[], after: TestFile[]): Edit[] {
  const oldCode = new Map(before.map((file) => [file.path, spellCode(file.nodes)]));
  const newCode = new Map(after.map((file) => [file.path, spellCode(file.nodes)]));
  return tricks.flatMap(({ what, pattern, where }): Edit[] => {
    const count = (code = ''): number => code.match(pattern)?.length ?? 0;
    const total = (codes: Map<string, string>): number =>
      [...codes.values()].reduce((sum, code) => sum + count(code), 0);
    if (total(newCode) <= total(oldCode)) return [];
    return after
      .filter((file) => count(newCode.get(file.path)) > count(oldCode.get(file.path)))
      .filter((file) => where?.(file, !oldCode.has(file.path)) ?? true)
      .map(({ path }) => ({ kind: 'weakened', path, what: `it now ${what}` }));
  });
}
