import { createHash } from 'node:crypto';
import { agentNames } from '../../config/agents.js';
import { gather } from '../../config/bad-input.js';
import { projectKeys, sharedKeys, taskKeys } from '../../config/keys.js';
import { type Config, override } from '../../config/load-config.js';
import type { Check } from '../../config/settings.js';
import { isSlipFor } from '../../config/suggest.js';
import { type ParsedYaml, parseYaml } from '../../config/yaml/parse.js';
import { mapping, validate } from '../../config/yaml/validate.js';
import { type Problem, SwarmError } from '../../error/swarm-error.js';
import type { TaskSpec } from '../../task/spec.js';
import { clipTitle, outline, titleOf } from './body.js';
import { findStrayFrontMatter, splitFrontMatter } from './front-matter.js';
import { TEXT_LABELS } from './label.js';
import { readVerifyLabels } from './verify-label.js';

export interface TaskContext {
  root: string;
  config: Config;
  /** Told of each front matter key that belongs to another tool. */
  onIgnoredKey?(key: string): void;
  /** Told of each line in another tool's file that looks like a check, and is left as text. */
  onIgnoredLine?(place: string): void;
  /** Sees the front matter as it was written, and may refuse it. */
  vet?(frontMatter: ParsedYaml): void;
}

type ParsedTask = Omit<TaskSpec, 'name' | 'file'>;

/** Keys that other tools use too, with a meaning of their own or a spelling close to one of swarm's. */
const ALSO_FOREIGN = ['project', 'target', 'agents', 'mode', 'blocks', 'score', 'lang'];
const MEANT_AS_CHECK = /^(?:verif|tests?$|検証)/;

/** Building the schema takes far longer than reading a file with it. */
const frontMatters = new WeakMap<TaskContext, ReturnType<typeof frontMatterOf>>();

/** `source` has LF line ends, and `file` is its name in messages. */
export async function parseTask(source: string, file: string, context: TaskContext): Promise<ParsedTask> {
  const { config } = context;
  const { schema, knownKeys } = frontMatters.get(context) ?? frontMatterOf(context);
  frontMatters.set(context, { schema, knownKeys });
  const { yaml, yamlLine, text, textLine } = splitFrontMatter(source, file, knownKeys);
  const body = outline(text, textLine);

  const problems: Problem[] = [];
  let foreign: string[] = [];
  const front = await gather(problems, () => {
    const written = parseYaml(yaml, file, yamlLine);
    context.vet?.(written);
    foreign = removeForeignKeys(written.data, knownKeys);
    return validate(written, schema);
  });
  for (const key of foreign) context.onIgnoredKey?.(key);
  // Another tool's file was not written for swarm, so a line that only resembles a check is no mistake there.
  const asText = (line: number): void => context.onIgnoredLine?.(`${file}:${line}`);
  const labelled = readVerifyLabels(body, foreign.length > 0 ? asText : undefined);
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
    title: clipTitle(title ?? titleOf(body)),
    text,
    digest: createHash('sha256').update(source.trim()).digest('hex'),
    settings: override(config.settings, { ...set, checks }, config.customAgents),
  };
}

function frontMatterOf({ root, config }: TaskContext) {
  const keys = { ...taskKeys(root), ...sharedKeys(root, agentNames(config.customAgents)) };
  const schema = mapping(keys, 'verify: npm test', misplacedKeys(root)).partial();
  return { schema, knownKeys: [...Object.keys(keys), ...Object.keys(projectKeys(root))] };
}

/** Backlog.md, GSD and issue templates have front matter of their own. A misspelling stays in, to be refused. */
function removeForeignKeys(data: unknown, knownKeys: string[]): string[] {
  const front = (typeof data === 'object' && !Array.isArray(data) ? data : {}) as Record<string, unknown>;
  const ours = [...knownKeys, 'retries', ...Object.keys(TEXT_LABELS)];
  const isUnknown = (key: string): boolean => !MEANT_AS_CHECK.test(key) && !ours.some((own) => isSlipFor(key, own));
  const isUsedOtherwise = (key: string): boolean =>
    ALSO_FOREIGN.includes(key) ||
    (key === 'priority' && /\p{L}/u.test(`${front[key]}`)) ||
    (key === 'title' && !front[key]);
  const keys = Object.keys(front);
  const foreign = keys.some(isUnknown) ? keys.filter((key) => isUnknown(key) || isUsedOtherwise(key)) : [];
  for (const key of foreign) delete front[key];
  return foreign;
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
