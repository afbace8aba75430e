import { createHash } from 'node:crypto';
import { agentNames } from '../../config/agents.js';
import { projectKeys, sharedKeys, taskKeys } from '../../config/keys.js';
import type { Config } from '../../config/load-config.js';
import { override } from '../../config/load-config.js';
import type { Check } from '../../config/settings.js';
import { isSlipFor } from '../../config/suggest.js';
import { type ParsedYaml, parseYaml } from '../../config/yaml/parse.js';
import { mapping, validate } from '../../config/yaml/validate.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import type { TaskSpec } from '../../task/spec.js';
import { outline } from './body.js';
import { findStrayFrontMatter, splitFrontMatter } from './front-matter.js';
import { gather } from './gather.js';
import { TEXT_LABELS } from './label.js';
import { oneLine, titleOf } from './title.js';
import { readVerifyLabels } from './verify-label.js';

export interface Project {
  root: string;
  config: Config;
  /** Told of each front matter key that belongs to another tool. */
  onIgnoredKey?(key: string): void;
  /** Told of each line in another tool's file that looks like a check, and is left as text. */
  onIgnoredLine?(place: string): void;
  /** Sees the front matter as it was written, and may refuse it. */
  vet?(frontMatter: ParsedYaml): void;
}

/** Keys that other tools use too, with a meaning of their own or a spelling close to one of swarm's. */
const ALSO_FOREIGN = ['project', 'target', 'agents', 'mode', 'blocks', 'score', 'lang'];
const MEANT_AS_CHECK = /^(?:verif|tests?$|検証)/;

/** Building the schema takes far longer than reading a file with it. */
const frontMatters = new WeakMap<Project, ReturnType<typeof frontMatterOf>>();

/** `source` has LF line ends, and `file` is its name in messages. */
export async function parseTask(
  source: string,
  file: string,
  project: Project,
): Promise<Omit<TaskSpec, 'name' | 'file'>> {
  const { config } = project;
  const { schema, knownKeys } = frontMatters.get(project) ?? frontMatterOf(project);
  frontMatters.set(project, { schema, knownKeys });
  const { yaml, yamlLine, text, textLine } = splitFrontMatter(source, file, knownKeys);
  const body = outline(text, textLine);

  const problems: Problem[] = [];
  let isForeign = false;
  const onIgnoredKey = (key: string): void => {
    isForeign = true;
    project.onIgnoredKey?.(key);
  };
  const front = await gather(problems, () => {
    const written = parseYaml(yaml, file, yamlLine);
    project.vet?.(written);
    return validate(withoutForeignKeys(written, knownKeys, onIgnoredKey), schema);
  });
  // Another tool's plans and notes were not written for swarm, so their author has misspelled no label.
  const labelled = readVerifyLabels(body, isForeign ? (line) => project.onIgnoredLine?.(`${file}:${line}`) : undefined);
  const stray = yaml === '' ? findStrayFrontMatter(body, knownKeys) : [];
  problems.push(...(stray.length > 0 ? stray : labelled.problems).map((problem) => ({ ...problem, file })));
  if (!/[^\s\u200b-]/.test(text)) {
    const message = yaml === '' ? 'the task is empty' : 'the task is empty: it has only front matter';
    const hint = `Write what the agent should do${yaml === '' ? '' : ' below the closing "---"'}`;
    problems.push({ file, line: yaml === '' ? 1 : textLine - 1, message, hint });
  }
  if (front === undefined || problems.length > 0) throw new SwarmError('input', ...problems);

  const { title, verify = [], ...set } = front;
  const own: Check[] = [...verify, ...labelled.commands.map((run) => ({ run, source: 'task' as const }))];
  const checks = [...config.settings.checks, ...new Map(own.map((check) => [JSON.stringify(check), check])).values()];
  return {
    title: oneLine(title ?? titleOf(body)),
    text,
    digest: createHash('sha256').update(source.trim()).digest('hex'),
    settings: override(config.settings, { ...set, checks }, config.customAgents),
  };
}

function frontMatterOf({ root, config }: Project) {
  const keys = { ...taskKeys(root), ...sharedKeys(root, agentNames(config.customAgents)) };
  const schema = mapping(keys, 'verify: npm test', misplacedKeys(root)).partial();
  return { schema, knownKeys: [...Object.keys(keys), ...Object.keys(projectKeys(root))] };
}

/** Backlog.md, GSD and issue templates have front matter of their own. A misspelling stays in, to be refused. */
function withoutForeignKeys(yaml: ParsedYaml, knownKeys: string[], onIgnoredKey: (key: string) => void): ParsedYaml {
  if (typeof yaml.data !== 'object' || Array.isArray(yaml.data)) return yaml;
  const entries = Object.entries(yaml.data ?? {});
  const isUnknown = (key: string): boolean =>
    !MEANT_AS_CHECK.test(key) &&
    ![...knownKeys, 'retries', ...Object.keys(TEXT_LABELS)].some((own) => isSlipFor(key, own));
  if (!entries.some(([key]) => isUnknown(key))) return yaml;
  const isForeign = ([key, value]: [string, unknown]): boolean =>
    isUnknown(key) ||
    ALSO_FOREIGN.includes(key) ||
    (key === 'priority' && /\p{L}/u.test(String(value))) ||
    (key === 'title' && value === '');
  for (const [key] of entries.filter(isForeign)) onIgnoredKey(key);
  return { ...yaml, data: Object.fromEntries(entries.filter((entry) => !isForeign(entry))) };
}

function misplacedKeys(root: string): Map<string, string> {
  return new Map([
    ...Object.keys(projectKeys(root)).map((key) => [key, 'It belongs in swarm.yaml'] as const),
    ...Object.keys(TEXT_LABELS).map((key) => [key, 'Move this line below the closing "---"'] as const),
    ...['checks', 'check', 'test', '検証'].map((key) => [key, 'Did you mean "verify"?'] as const),
    ['agents', 'Did you mean "agent"?'],
    ['retries', 'Did you mean "attempts"?'],
  ]);
}
