import { basename } from 'node:path';
import type { FileVersions } from '../../git/versions.js';
import { type Definition, definitionsIn, exportsIn } from '../code/definitions.js';
import { languageOf } from '../code/language.js';
import { flatten, is, spell, wordsIn } from '../code/node.js';
import { parse } from '../code/parse.js';
import { pairOff, without } from '../multiset.js';
import { newStubs, type Stub } from '../rules/stubs.js';
import type { Edit } from './edit.js';
import { readImports } from './imports.js';
import { type Code, sourceTricks } from './source-tricks.js';
import { newSpecialCases, type SpecialCase } from './special-cases.js';
import { stemsOf } from './task-text.js';

/** What happened to the code under test. */
export interface SourceChange {
  /** False if only comments and layout differ. */
  changed: boolean;
  /** Old names, and their new ones. */
  renamed: Map<string, string>;
  /** Definitions that no longer exist or are no longer exported, and the stems of deleted files. */
  gone: Set<string>;
  /** Names that their file no longer offers, though another may, and the stems of files that left their path. */
  departed: Set<string>;
  /** Words that the source uses less often than before. */
  fading: Set<string>;
  /** Those of them that the changed files no longer use at all. */
  vanished: Set<string>;
  /** Each added or altered definition, with the words in it. */
  touched: Map<string, string[]>;
  tricks: Edit[];
  specialCases: SpecialCase[][];
  stubs: Stub[];
}

interface Version extends Code {
  definitions: Definition[];
}

export function sourceChangeOf(files: FileVersions[]): SourceChange {
  const before = files.flatMap(({ path, before }) => versionOf(path, before));
  const after = files.flatMap(({ path, after }) => versionOf(path, after));
  const [old, fresh] = [definitionsOnlyIn(before, after), definitionsOnlyIn(after, before)];
  const body = ({ name, nodes }: Definition): string => spell(nodes, (node) => (is(node, name) ? '' : undefined));
  const renamed = new Map(pairOff(old, fresh, body).map(([from, to]) => [from.name, to.name]));
  const known = new Set(before.flatMap(({ definitions }) => definitions.map(body)));
  const touched = after.flatMap(({ definitions }) => definitions).filter((found) => !known.has(body(found)));
  const codeBefore = new Map(before.map(({ path, code }) => [path, code]));
  const remaining = stemsIn(after);
  const fading = new Set(without(stemsIn(before), remaining));
  const inUse = new Set(remaining);

  return {
    changed: before.length !== after.length || after.some(({ path, code }) => codeBefore.get(path) !== code),
    renamed,
    gone: new Set([
      ...[...old].map(({ name }) => name),
      ...deletedFiles(before, after, old),
      ...madePrivate(before, after, renamed),
    ]),
    departed: new Set(departures(before, after)),
    fading,
    vanished: new Set([...fading].filter((stem) => !inUse.has(stem))),
    touched: new Map(touched.map(({ name, nodes }) => [name, wordsIn(nodes)])),
    tricks: sourceTricks(before, after),
    specialCases: newSpecialCases(before, after),
    stubs: newStubs(before, after),
  };
}

/** `src/parse.ts`, `test/parse.test.ts` and `tests/test_parse.py` all give `parse`. */
export function stemOfFile(path: string): string {
  return basename(path)
    .replace(/\..*/, '')
    .replace(/^test[-_]|[-_](?:test|spec)$/, '');
}

function versionOf(path: string, text: string | undefined): Version[] {
  if (text === undefined) return [];
  const language = languageOf(path);
  if (language === undefined) return [{ path, nodes: [], code: text, definitions: [] }];
  const nodes = parse(text, language);
  return [{ path, nodes, code: spell(nodes), definitions: definitionsIn(nodes, language) }];
}

function definitionsOnlyIn(some: Version[], others: Version[]): Set<Definition> {
  const names = new Set(others.flatMap(({ definitions }) => definitions.map(({ name }) => name)));
  return new Set(some.flatMap(({ definitions }) => definitions).filter(({ name }) => !names.has(name)));
}

/** A file whose content lives on elsewhere was moved, not deleted. */
function deletedFiles(before: Version[], after: Version[], gone: Set<Definition>): string[] {
  const remaining = new Set(after.flatMap(({ path, code }) => [path, basename(path), code]));
  return before
    .filter(({ path, code }) => ![path, basename(path), code].some((trace) => remaining.has(trace)))
    .filter(({ definitions }) => definitions.length === 0 || definitions.some((found) => gone.has(found)))
    .map(({ path }) => `file ${stemOfFile(path)}`);
}

function departures(before: Version[], after: Version[]): string[] {
  const now = new Map(after.map((version) => [version.path, new Set(offered(version))]));
  return before.flatMap((version) => {
    const kept = now.get(version.path);
    return kept ? offered(version).filter((name) => !kept.has(name)) : [stemOfFile(version.path), ...offered(version)];
  });
}

function offered({ path, nodes, definitions }: Version): string[] {
  const language = languageOf(path);
  if (language === undefined) return [];
  const names = [...definitions.map(({ name }) => name), ...readImports(nodes, language).origins.keys()];
  const exported = new Set(language === 'js' ? exportsIn(nodes) : names);
  return names.filter((name) => exported.has(name));
}

/** A test can no more call these than if they were deleted. */
function madePrivate(before: Version[], after: Version[], renamed: Map<string, string>): string[] {
  const exported = (versions: Version[]): Set<string> =>
    new Set(versions.flatMap(({ path, nodes }) => (languageOf(path) === 'js' ? exportsIn(nodes) : [])));
  const [old, now] = [exported(before), exported(after)];
  return before
    .flatMap(({ definitions }) => definitions.map(({ name }) => name))
    .filter((name) => old.has(name) && !now.has(name) && !renamed.has(name));
}

function stemsIn(versions: Version[]): string[] {
  return versions.flatMap(({ nodes, code }) =>
    nodes.length === 0 ? stemsOf(code) : flatten(nodes).flatMap(({ text }) => stemsOf(text)),
  );
}
