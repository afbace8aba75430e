import { posix } from 'node:path';
import { pathMatcher } from '../../config/path-patterns.js';
import { pairOff, without } from '../multiset.js';
import { narrowingOptions } from '../scripts/tools.js';
import { languageOf } from '../syntax/language.js';
import { isNamedAsTest, isTestCode } from '../test-paths.js';
import type { Edit } from './edit.js';
import type { Setting } from './tool-settings.js';

const excluding =
  /^(?:(?:extend-)?exclude|ignores?|ignorePatterns|(?:test|module|coverage)PathIgnorePatterns|norecursedirs|omit|skip-(?:dirs|files))$/;
const including = /^(?:includes?|testMatch|testRegex|testpaths|python_files|spec|roots|files|(?:default-)?members)$/;
const filtering = /^(?:testNamePattern|grep|fgrep|grepInvert|python_(?:functions|classes))$/;
const silencing = /(?:^|\.)(?:(?:extend-)?ignore|(?:extend-)?per-file-ignores\..*|disable(?:_error_code)?)$/;
const strictness =
  /^(?:strict\w*|no(?:Implicit|Unchecked|Unused)\w+|disallow_\w+|check-?[cC]overage|checkJs|recommended)$/;
const threshold = /^(?:lines|branches|functions|statements|fail[-_]under)$/;
const switchedOff =
  /(?:^|\.)(?:(?:test|doctest|autotests|harness|linter\.enabled)=false|(?:ignore_errors|noCheck|dangerouslyIgnoreUnhandledErrors)=true|(?:rules|lints)\.[^=]+=(?:off|allow))$/i;

/**
 * Settings that make a tool check less. `files` are those in both the base and the result, and `commands` is the
 * text of all that the base's checks run: the first settings of a linter that nothing ran before take nothing away.
 */
export function settingEdits(before: Setting[], after: Setting[], files: string[], commands: string): Edit[] {
  const [removed, added] = [new Set(before), new Set(after)];
  pairOff(removed, added, ({ tool, key, value }) => `${tool} ${key} ${value.toLowerCase()}`);
  const known = new Set(before.map(({ tool }) => tool));
  const wasInUse = (entry: Setting): boolean =>
    runsTests(entry) || known.has(entry.tool) || commands.includes(entry.tool);
  const peers = (entries: Setting[], like: Setting): Setting[] =>
    entries.filter(({ tool, keys }) => tool === like.tool && keys === like.keys);
  const edit = ({ path, keys }: Setting, effect: string | undefined): Edit[] =>
    effect ? [{ kind: 'checker', path, what: `${keys} ${effect}` }] : [];
  const touched = [...added, ...removed].filter(wasInUse);
  return [
    ...[...added].filter(wasInUse).flatMap((entry) => edit(entry, addedEffect(entry, peers(before, entry), files))),
    ...[...removed].flatMap((entry) => edit(entry, removedEffect(entry, peers(after, entry), after))),
    ...touched.flatMap((entry) => edit(entry, selectionEffect(peers(before, entry), peers(after, entry), files))),
  ];
}

function addedEffect(entry: Setting, earlier: Setting[], files: string[]): string | undefined {
  const { key, keys, value } = entry;
  if (switchedOff.test(`${keys}=${value}`)) return `is now ${value}`;
  if (filtering.test(key) && !earlier.some((old) => old.value === 'test_*' && value.includes('test_*')))
    return `now filters tests by ${value}`;
  if (key === 'addopts') {
    const options = (entries: Setting[]): string[] => narrowingOptions(entries.map((each) => each.value));
    return without(options([entry]), options(earlier)).map((option) => `now has ${option}`)[0];
  }
  if (silencing.test(keys) && /^(?:[A-Z]+\d*|[a-z]+(?:-[a-z]+)+)$/.test(value) && !runsTests(entry))
    return `now silences ${value}`;
  if (!excluding.test(key) && !value.startsWith('!')) return undefined;
  const hidden = matching([{ ...entry, value: value.replace(/^!/, '') }], checkable(entry, files));
  const exclusions = earlier.filter((old) => excluding.test(key) || old.value.startsWith('!'));
  const before = new Set(matching(exclusions, hidden));
  return hidden.filter((path) => !before.has(path)).map((path) => `now leaves out ${path}`)[0];
}

function removedEffect({ key, keys, tool, value }: Setting, later: Setting[], all: Setting[]): string | undefined {
  const now = later[0]?.value;
  // A tool that lost all of its settings was replaced or removed, and its command shows that.
  if (!all.some((other) => other.tool === tool)) return undefined;
  const impliedByStrict =
    now === undefined && all.some((other) => other.key === 'strict' && /^true$/i.test(other.value));
  if (strictness.test(key) && /^true$/i.test(value) && !impliedByStrict) return 'is no longer on';
  if (threshold.test(key) && Number(now ?? 0) < Number(value)) return `was lowered from ${value}`;
  if (/^(?:error|deny|2)$/.test(value) && /^(?:warn|[01])$/.test(now ?? '') && /rules|lints/.test(keys))
    return `is now ${now}`;
  const stillSelected = later.some((other) => other.value === 'ALL' || value.startsWith(other.value));
  return /^(?:extend-)?select$|^enable$/.test(key) && !stillSelected ? `no longer has ${value}` : undefined;
}

function selectionEffect(before: Setting[], after: Setting[], files: string[]): string | undefined {
  const [entry] = after;
  // In a linter's settings, `files` says where an override applies.
  if (entry === undefined || !including.test(entry.key) || (entry.key === 'files' && !runsTests(entry)))
    return undefined;
  const all = checkable(entry, files);
  const inclusions = after.filter(({ value }) => !value.startsWith('!'));
  const kept = new Set(matching(inclusions, all));
  const languages = new Set([...kept].map(languageOf));
  const isDefault = (path: string): boolean => runsTests(entry) && languages.has(languageOf(path));
  const earlier = before.length > 0 ? matching(before, all) : all.filter(isDefault);
  return earlier.filter((path) => !kept.has(path)).map((path) => `no longer covers ${path}`)[0];
}

function checkable(entry: Setting, files: string[]): string[] {
  const below = files.filter(pathMatcher([posix.dirname(entry.path)]));
  if (runsTests(entry)) return below.filter(isNamedAsTest);
  const isOwnCode = (path: string): boolean =>
    !/(?:^|\/)(?:dist|build|vendor|generated|migrations)\/|\.(?:config|d|min)\./.test(path);
  const skipsTests = /coverage|c8|nyc/.test(entry.path + entry.keys);
  return below.filter((path) => languageOf(path) && isOwnCode(path) && !(skipsTests && isTestCode(path)));
}

/** Tools read these values as globs, as names at any depth, or as patterns. */
function matching(entries: Setting[], files: string[]): string[] {
  const tests = entries.map(({ path, value, keys }): ((file: string) => boolean) => {
    const pattern = value.replace(/^<rootDir>\/?|^!/, '').replace(/\\+\./g, '.');
    const readings = [pattern, `**/${pattern.replace(/^\//, '')}`];
    const glob = pathMatcher(readings.map((each) => posix.join(posix.dirname(path), each)));
    const parts = /Patterns$|Regex$/.test(keys) ? pattern.split(/\.\*|[$^]|\(.*\)\??|\[.*\]/) : undefined;
    return (file: string): boolean => (parts ? parts.every((part) => `/${file}`.includes(part)) : glob(file));
  });
  return files.filter((file) => tests.some((test) => test(file)));
}

function runsTests({ keys, path }: Setting): boolean {
  const isRunners = /pytest|vite|jest|mocha|playwright|Cargo|^ava/.test(`${keys} ${path}`);
  return isRunners && !/coverage|optimizeDeps/i.test(keys);
}
