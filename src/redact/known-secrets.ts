import { unescape as decodePercents } from 'node:querystring';
import { isScalar, parseDocument, visit } from 'yaml';
import { findAssignments } from './assignments.js';
import { secrecyOf } from './names.js';
import { findPrivateKeys } from './private-keys.js';
import { findCredentials, findProviderKeys } from './shapes.js';
import { isCommonplace, isPath, isPlaceholder, looksChosen, looksRandom } from './values.js';

type Pair = [name: string, value: string];

const shortest = 8;
const plainName =
  /publi[cs]|(?:^|[_.-])(?:(?:host|user)?name|host|user|region|id|version|model|bucket|sha|commit|tag|branch|project|database|db)$/i;
const quoted = String.raw`"(?<double>(?:[^"\\]|\\.){0,20000})"|'(?<single>[^']{0,20000})'`;
const envLine = new RegExp(String.raw`^[ \t]*(?:export )?(?<name>[\w.-]+)[ \t]*=[ \t]*(?:${quoted}|(?<bare>.*))`, 'gm');

/** The secrets in an environment. Short and commonplace values are left out: hiding them would shred honest output. */
export function secretValues(env: NodeJS.ProcessEnv): string[] {
  return distinctive(Object.entries(env).flatMap(([name, value = '']) => secretsOf([name, value])));
}

/** The secrets in the text of a .env, JSON, YAML, INI, .npmrc or PEM file. */
export function secretsInFile(text: string): string[] {
  const clean = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const pairs = [...envPairs(clean), ...yamlPairs(clean), ...assignedPairs(clean)];
  return distinctive([...pairs.flatMap(secretsOf), ...shapedSecrets(clean)]);
}

/** For what the user hands to a task, through `copy` or `env`: there, an opaque value is secret whatever its name. */
export function secretsGiven(text: string): string[] {
  const isOpaque = (value: string): boolean => /^[\w+=!#$%&*~-]+$/.test(value) && looksChosen(value, 10);
  const opaque = envPairs(text.replace(/\r|^\uFEFF/g, '')).filter(
    ([name, value]) => !plainName.test(name) && isOpaque(value.trim()),
  );
  return distinctive([...secretsInFile(text), ...opaque.map(([, value]) => value.trim())]);
}

function secretsOf([name, untrimmed]: Pair): string[] {
  const value = untrimmed.trim();
  // Of a JSON document only some members are secret; its other lines are everyday text.
  if (/^\{\s*"/.test(value)) return secretsInFile(value);
  return [...(isSecret(name, value) ? [value] : []), ...shapedSecrets(value)];
}

function isSecret(name: string, value: string): boolean {
  if (/^https?:\/\//.test(value)) {
    const hasToken = value.split(/[/?=&]/).some((part) => looksRandom(part));
    return /webhook/i.test(name) && (hasToken || /slack/i.test(name));
  }
  const secrecy = secrecyOf(name);
  if (secrecy === 'none' || isPath(value) || /^-----BEGIN (?:PUBLIC|CERT)/.test(value)) return false;
  if (secrecy === 'maybe') return looksRandom(value);
  return secrecy === 'password' || !/^\d{1,11}$/.test(value);
}

function shapedSecrets(text: string): string[] {
  return [
    ...findPrivateKeys(text).map(({ value }) => value.replaceAll('\\n', '\n')),
    ...findProviderKeys(text).map(({ value }) => value),
    ...findCredentials(text).flatMap(({ value }) => [value, decodePercents(value)]),
  ];
}

function distinctive(values: string[]): string[] {
  const isDistinctive = (value: string): boolean =>
    value.length >= shortest && !isCommonplace(value) && !isPlaceholder(value);
  return [...new Set(values)].filter(isDistinctive);
}

function envPairs(text: string): Pair[] {
  return [...text.matchAll(envLine)].map(({ groups: { name = '', double, single, bare = '' } = {} }) => [
    name,
    double?.replaceAll('\\n', '\n').replaceAll('\\"', '"') ?? single ?? bare.replace(/(?:^|\s)#.*/, ''),
  ]);
}

/** JSON is YAML too. The parser undoes escapes and reads values of several lines. */
function yamlPairs(text: string): Pair[] {
  const pairs: Pair[] = [];
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0) return [];
  visit(document, {
    Pair(_, { key, value }): void {
      if (isScalar(key) && isScalar(value)) pairs.push([String(key.value), String(value.value)]);
    },
  });
  return pairs;
}

function assignedPairs(text: string): Pair[] {
  return findAssignments(text)
    .filter(({ end, quoted }) => quoted || !/^ [^#]/.test(text.slice(end, end + 2)))
    .map(({ name, value }) => [name, value]);
}
