import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { parseJson } from '../scripts/expand.js';
import type { KeyedValue } from '../syntax/object-settings.js';
import { inSyntaxThread } from '../syntax/thread.js';

/** One value of a setting. A list gives one entry for each item. */
export interface Setting {
  path: string;
  /** The keys that lead to the value, joined by dots. */
  keys: string;
  /** The last of them. */
  key: string;
  /** The tool that reads it, or else the path. */
  tool: string;
  value: string;
}

const testConfig =
  /(?:^|\/)(?:(?:vitest|jest|ava|playwright)\.(?:config|workspace)\.\w+|\.mocharc\.\w+|\.?pytest\.(?:ini|toml))$/;
const otherConfig =
  /(?:^|\/)(?:(?:eslint|vite)\.config\.\w+|\.(?:eslint|c8|nyc|coverage|pylint)rc(?:\.\w+)?|\.(?:eslint|prettier)ignore|biome\.jsonc?|tsconfig\.json|\.?ruff\.toml|\.flake8|\.?mypy\.ini|pyrightconfig\.json|\.golangci\.ya?ml)$/;
const sharedConfig = /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/;
const toolSection =
  /^(?:tool[.:])?(?:jest|mocha|ava|c8|nyc|eslintConfig|pytest|coverage|ruff|mypy|pyright|pylint|flake8|lints|lib|test|bin|package\.autotests|workspace\.(?:default-)?members)\b/;
const toolName =
  /pytest|vitest|vite|jest|mocha|playwright|eslint|biome|prettier|tsconfig|ruff|flake8|mypy|pyright|pylint|golangci|coverage|c8|nyc|Cargo/;

/** A file that holds nothing but a test runner's settings. */
export function isTestConfig(path: string): boolean {
  return testConfig.test(path);
}

/** A file that holds nothing but the settings of a checking tool. */
export function isToolConfig(path: string): boolean {
  return testConfig.test(path) || otherConfig.test(path);
}

/** The settings of test runners, linters and type checkers in a file. One that cannot be parsed has none. */
export async function settingsIn(path: string, text: string | undefined): Promise<Setting[]> {
  if (text === undefined || !(isToolConfig(path) || sharedConfig.test(path))) return [];
  const entries = (await pairsIn(path, text.replace(/^\uFEFF|\r/g, ''))).map(([parts, value]): Setting => {
    const keys = parts.join('.');
    const tool = toolName.exec(`${posix.basename(path)} ${keys}`)?.[0] ?? path;
    return { path, keys, key: keys.slice(keys.lastIndexOf('.') + 1), tool, value };
  });
  if (/vite\.config/.test(path)) return entries.filter(({ keys }) => keys.startsWith('test.'));
  return sharedConfig.test(path) ? entries.filter(({ keys }) => toolSection.test(keys)) : entries;
}

async function pairsIn(path: string, text: string): Promise<KeyedValue[]> {
  if (path.endsWith('ignore')) return (text.match(/^[^#\s].*/gm) ?? []).map((line) => [['ignore'], line]);
  if (/\.(?:ini|cfg|flake8|coveragerc|pylintrc)$/.test(path)) return iniPairs(text);
  if (path.endsWith('package.json')) return dataPairs(parseJson(text), []);
  if (!/\.(?:toml|ya?ml)$/.test(path)) return inSyntaxThread('readObjectSettings', path, text);
  try {
    return dataPairs(path.endsWith('.toml') ? parseToml(text) : parseYaml(text, { logLevel: 'silent' }), []);
  } catch {
    return [];
  }
}

function dataPairs(data: unknown, keys: string[]): KeyedValue[] {
  if (Array.isArray(data)) return data.flatMap((item) => dataPairs(item, keys));
  if (typeof data !== 'object' || data === null) return [[keys, String(data)]];
  return Object.entries(data).flatMap(([key, value]) => dataPairs(value, [...keys, key]));
}

function iniPairs(text: string): KeyedValue[] {
  return text.split(/^(?=\[)/m).flatMap((section) => {
    const name = /^\[(.*)\]/.exec(section)?.[1] ?? '';
    return [...section.matchAll(/^([\w-]+) *[=:](.*(?:\n[ \t]+.*)*)/gm)].flatMap(([, key = '', value = '']) => {
      const items = key === 'addopts' ? [value.replace(/\s+/g, ' ').trim()] : value.split(/[\s,]+/).filter(Boolean);
      return items.map((item): KeyedValue => [[name, key], item]);
    });
  });
}
