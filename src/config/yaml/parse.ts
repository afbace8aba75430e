import { type Document, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf, type Problem, SwarmError } from '../../error/swarm-error.js';
import { refuse } from '../bad-input.js';
import { repairYaml } from './repair.js';

export interface ParsedYaml {
  file: string;
  /** Keys are in lower case and every scalar is a string, so `base: 0123456` and `verify: true` survive. */
  data: unknown;
  /** The line of the deepest part of `path` that the file has. */
  lineOf(path: readonly PropertyKey[]): number;
}

const OPTIONS = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

/** `firstLine` is the line of `file` on which `source` starts. */
export function parseYaml(source: string, file: string, firstLine = 1): ParsedYaml {
  if (/^\s*```/.test(source))
    refuse(file, 'the settings are inside a Markdown code fence', 'Remove the ``` lines', firstLine);
  const lineCounter = new LineCounter();
  const repaired = repairYaml(source).trimEnd() + (source.endsWith('\n') ? '\n' : '');
  const document = parseDocument(repaired, { ...OPTIONS, lineCounter });
  const lastLine = source.trimEnd().split('\n').length;
  const lineAt = (offset: number): number => Math.min(lineCounter.linePos(offset).line || 1, lastLine) + firstLine - 1;
  // Only the first syntax error: the later ones only follow from it.
  const [error] = document.errors;
  if (error) {
    const message = error.code === 'MULTIPLE_DOCS' ? 'a "---" line starts a second document' : error.message;
    const hint = 'Write one "key: value" a line, close every bracket and quote, and indent list items alike';
    refuse(file, `invalid YAML: ${message}`, hint, lineAt(error.pos[0]));
  }
  const problems = tidy(document).map(({ offset, ...problem }) => ({ ...problem, file, line: lineAt(offset) }));
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return { file, data: toData(document, file), lineOf: (path) => lineAt(offsetOf(document.contents, path) ?? 0) };
}

/** Lowers the keys and empties the blank values in place, and returns what YAML would lose silently. */
function tidy(document: Document): (Problem & { offset: number })[] {
  const problems: (Problem & { offset: number })[] = [];
  visit(document, {
    Map(_, map, ancestors): void {
      const path = ancestors.map((node) => (isPair(node) ? `/${node.key}` : isSeq(node) ? '/-' : '')).join('');
      const holdsNames = /^\/(?:agents|services|services\/[^/]+\/env)$/.test(path);
      const seen = new Set<string>();
      for (const pair of map.items) {
        if (!isScalar(pair.key)) continue;
        const key = holdsNames ? String(pair.key.value) : String(pair.key.value).normalize('NFKC').toLowerCase();
        if (seen.has(key)) {
          const hint = 'Keep one; several values go in a list, as in verify: [npm test, npm run lint]';
          problems.push({ offset: pair.key.range?.[0] ?? 0, message: `"${key}" is set twice`, hint });
        }
        seen.add(key);
        pair.key.value = key;
        if (isBlank(pair.value)) pair.value = null;
      }
    },
    Scalar(_, scalar): void {
      if (scalar.tag === undefined) return;
      const hint = 'Put the value in quotes: "! grep -q TODO a.ts"';
      problems.push({ offset: scalar.range?.[0] ?? 0, message: `YAML reads "${scalar.tag}" as a tag`, hint });
    },
  });
  return problems;
}

function isBlank(node: unknown): boolean {
  return isScalar(node) && node.type === 'PLAIN' && /^(?:|~|null)$/.test(String(node.value));
}

function toData(document: Document, file: string): unknown {
  if (document.contents === null || isBlank(document.contents)) return {};
  try {
    return document.toJS({ reviver: (_, value) => value ?? undefined });
  } catch (error) {
    refuse(file, `invalid YAML: ${messageOf(error)}`, 'Put a value that starts with "*" in quotes');
  }
}

function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  if (step === undefined) return undefined;
  const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
  const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
  const start = pair?.key ?? item;
  if (isNode(start)) return offsetOf(pair ? pair.value : item, rest) ?? start.range?.[0];
  // A single value stands for a list of one.
  return step === 0 ? offsetOf(node, rest) : undefined;
}
