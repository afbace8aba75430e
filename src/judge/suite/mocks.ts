import { callsIn, spell } from '../code/node.js';
import type { Edit } from './edit.js';
import { stemOfFile } from './source-change.js';
import { subjectsAmong } from './subjects.js';
import type { Test, TestFile } from './test-file.js';

const name = String.raw`([\w$]+)`;
const quotedName = String.raw`"(?:[\w.]+\.)?([\w$]+)"`;
const fake = String.raw`(?:async )?(?:\( [^()]{0,200}\) =>|\w+ =>|function\b|lambda\b|func \(|\||(?:\w+ \. )?(?:fn|Mock|MagicMock|stub) \()`;
const replacement = new RegExp(
  [
    String.raw`\b(?:function|def|func|fn) ${name} [(<]`,
    String.raw`(?<![(,] |[\w$])${name} :?= ${fake}`,
    String.raw`\b(?:patch|object|setattr|stub|replace) \( (?:[\w. ]+ , )?${quotedName}(?![^()]*\bwraps\b)`,
    String.raw`\bmethod \( [\w. ]+ , ${quotedName} ,`,
    String.raw`\bspyOn \( [\w. ]+ , ${quotedName} \) \. (?:mock(?:Ret|Res|Imp)|and)`,
  ].join('|'),
  'g',
);
const jsImport = /\b(?:import|const|let|var) ([^"=]{1,600}?) (?:from|= require \(|= await import \() "([^"]+)"/g;
const pythonImport = /\bfrom ([\w. ]{1,200}?) import (?:\( )?((?:\w+ , )*\w+)/g;
const moduleMock = /\. (?:mock|doMock|module|unstable_mockModule) \( "([^"]+)"(?=( \)|.{0,300}))/g;
const helperModule = /helper|util|support|fixture|conftest/;

/** Finds code under test that a test file has replaced with a stand-in. Mocking what that code uses is fine. */
export function mockEdits(before: TestFile[], after: TestFile[]): Edit[] {
  const oldCode = before.map(({ nodes }) => spell(nodes)).join('\n');
  const oldImports = importsIn(oldCode);
  const wasReplaced = replacedIn(oldCode, oldImports);
  const asserted = new Map(before.flatMap(({ tests }) => tests).map((test) => [test.name, subjectsOf(test)]));
  const shared = new Map(after.map(({ path, tests }) => [path, spell(tests.at(-1)?.nodes ?? [])]));
  const testModules = new Set(after.filter(({ tests }) => tests.length === 1).map(({ path }) => stemOfFile(path)));
  return after.flatMap(({ path, tests }): Edit[] => {
    const imports = importsIn(shared.get(path) ?? '');
    const fileWide = replacedIn(shared.get(path) ?? '', imports);
    const isNewStandIn = (subject: string, own: Set<string>): boolean => {
      const [from, wasFrom = ''] = [imports.get(subject), oldImports.get(subject)];
      // A helper may be written out in place, or move to another file.
      if (wasReplaced.has(subject) || helperModule.test(wasFrom)) return false;
      const isRepointed = from !== undefined && wasFrom !== '' && from !== wasFrom && testModules.has(from);
      return own.has(subject) || fileWide.has(subject) || (isRepointed && definesAnywhere(subject, shared));
    };
    const mocked = tests.slice(0, -1).flatMap((test) => {
      const own = replacedIn(spell(test.nodes), imports);
      return (asserted.get(test.name) ?? []).filter(
        (subject) => test.subjects.includes(subject) && isNewStandIn(subject, own),
      );
    });
    return [...new Set(mocked)].map((subject) => ({
      kind: 'weakened',
      path,
      what: `${subject} is replaced by a stand-in in its own test`,
    }));
  });
}

function subjectsOf({ expectations }: Test): string[] {
  return subjectsAmong(expectations.flatMap(({ nodes }) => callsIn(nodes)));
}

function definesAnywhere(subject: string, files: Map<string, string>): boolean {
  return [...files.values()].some((code) => replacedIn(code, new Map()).has(subject));
}

/** Each imported name, and the stem of the file that it comes from. */
function importsIn(code: string): Map<string, string> {
  const js = [...code.matchAll(jsImport)].map(([, names = '', path = '']) => [names, stemOfFile(path)]);
  const python = [...code.matchAll(pythonImport)].map(([, path = '', names = '']) => [names, path.split(' ').at(-1)]);
  return new Map([...js, ...python].flatMap(([names = '', stem = '']) => names.split(' ').map((each) => [each, stem])));
}

/** The names that this code defines, patches, or imports from a mocked module. */
function replacedIn(code: string, imports: Map<string, string>): Set<string> {
  const direct = [...code.matchAll(replacement)].map((match) => match.slice(1).join(''));
  const byModule = [...code.matchAll(moduleMock)].flatMap(([, path = '', factory = '']) => {
    const keepsOriginal = /importOriginal|importActual|requireActual|spy : true/.test(factory);
    const imported = [...imports].filter(([, stem]) => stem === stemOfFile(path)).map(([each]) => each);
    return imported.filter((each) => !keepsOriginal || factory.includes(` ${each} :`));
  });
  return new Set([...direct, ...byModule]);
}
