import { posix } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Folder } from '../folder.js';
import { fillIn, holds, type Values } from './expressions.js';

/** A job of a GitHub Actions workflow, for one entry of its matrix. */
export interface Job {
  file: string;
  name: string;
  /** The images of its service containers. */
  services: string[];
  steps: JobStep[];
}

export interface JobStep {
  run: string;
  cwd: string;
  env: Record<string, string>;
  /** Why it cannot be run here. */
  unfit?: string;
}

const text = z.string();
const optionalText = text.optional().catch(undefined);
const texts = z.record(z.string(), text.catch('')).catch({});
const anything = z.record(z.string(), z.unknown()).catch({});
const place = { shell: optionalText, 'working-directory': optionalText };
const defaults = z.object({ run: z.object(place) }).catch({ run: {} });
const shared = { if: optionalText, uses: optionalText, with: texts, env: texts, 'continue-on-error': optionalText };
const steps = z.array(z.object({ ...shared, ...place, run: optionalText })).catch([]);
const inputs = z.record(z.string(), z.object({ default: optionalText }).catch({})).catch({});
const actionSchema = z.object({ inputs, runs: z.object({ steps }) });
const image = z.union([text, z.object({ image: text }).transform((service) => service.image)]).catch('');
const jobSchema = z.object({
  ...shared,
  defaults,
  steps,
  'runs-on': z.unknown().optional(),
  environment: z.unknown().optional(),
  strategy: z.object({ matrix: anything }).catch({ matrix: {} }),
  services: z.record(z.string(), image).catch({}),
});
const workflowSchema = z.object({ on: z.unknown(), env: texts, defaults, jobs: z.record(z.string(), jobSchema) });

const RUNNER = { 'runner.os': 'Linux', 'github.event_name': 'pull_request', 'github.workspace': '$GITHUB_WORKSPACE' };
export const WORKSPACE = /\$GITHUB_WORKSPACE\b|\$\{GITHUB_WORKSPACE\}/g;
const SECRET = /\$\{\{[^}]*\b(?:secrets[.[]|github\.token\b)/;
const OTHER_SYSTEM = /windows|macos/i;
const DEEPEST_ACTION = 3;

/** The jobs that run on Linux for a pull request or a push to a branch. A workflow that GitHub would refuse has none. */
export function readJobs(top: Folder): Job[] {
  const jobs: Job[] = [];
  for (const file of top.files.filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path)).sort()) {
    const workflow = workflowSchema.safeParse(readYaml(top, file)).data;
    if (workflow === undefined || !runsOnChanges(workflow.on)) continue;
    for (const [name, job] of Object.entries(workflow.jobs)) {
      const values = { ...RUNNER, ...firstEntry(job.strategy.matrix) };
      const runner = JSON.stringify(job['runs-on'] ?? '');
      const isElsewhere = OTHER_SYSTEM.test(fillIn(runner, values) ?? runner);
      // A job with an environment deploys.
      if (isElsewhere || job.environment || job['continue-on-error'] === 'true' || holds(job.if, values) === false)
        continue;
      const outer = { ...workflow.defaults.run, ...job.defaults.run, env: { ...workflow.env, ...job.env }, values };
      const services = Object.entries(job.services).map(([key, image]) => fillIn(image, values) || key);
      jobs.push({ file, name, services, steps: stepsOf(top, job.steps, outer, 0) });
    }
  }
  return jobs;
}

/** What a step gets from its workflow, its job and the actions that it is in. */
interface Inherited {
  shell?: string;
  'working-directory'?: string;
  env: Record<string, string>;
  values: Values;
}

function stepsOf(top: Folder, all: z.infer<typeof steps>, outer: Inherited, depth: number): JobStep[] {
  const found: JobStep[] = [];
  for (const step of all) {
    const env = filled({ ...outer.env, ...step.env }, outer.values);
    const values = { ...outer.values, ...prefixed('env', env) };
    const applies = holds(step.if, values);
    if (applies === false || step['continue-on-error'] === 'true') continue;
    if (step.uses?.startsWith('./') && applies && depth < DEEPEST_ACTION) {
      const file = ['action.yml', 'action.yaml'].map((name) => posix.join(step.uses ?? '', name)).find(top.has);
      const action = actionSchema.safeParse(readYaml(top, file ?? '')).data;
      const preset = Object.entries(action?.inputs ?? {}).map(([name, input]) => [name, input.default ?? '']);
      const given = prefixed('inputs', filled({ ...Object.fromEntries(preset), ...step.with }, values));
      found.push(...stepsOf(top, action?.runs.steps ?? [], { env, values: { ...values, ...given } }, depth + 1));
    }
    if (step.run === undefined) continue;
    const run = fillIn(step.run, values);
    const folder = fillIn(step['working-directory'] ?? outer['working-directory'] ?? '.', values);
    const cwd = posix.join(folder?.replace(WORKSPACE, '.') ?? '.', '.').replace(/\/$/, '');
    const isHeld = cwd === '.' || top.files.some((file) => file.startsWith(`${cwd}/`));
    // An earlier command may make it, as `cmake -B build` does. Another repository's checkout is not there.
    const isMade = found.some((earlier) => earlier.run.split(/[\s/"'=]/).includes(posix.basename(cwd)));
    const reasons: [boolean, string][] = [
      [[step.run, ...Object.values(step.env)].some((each) => SECRET.test(each)), 'needs a secret'],
      [run === undefined || folder === undefined || !applies, 'has an expression that only GitHub can resolve'],
      [!/^(?:ba)?sh\b/.test(step.shell ?? outer.shell ?? 'bash'), 'is for another shell'],
      [!isHeld && !isMade, 'runs in a folder that git does not hold'],
    ];
    found.push({ run: run ?? step.run, cwd, env, unfit: reasons.find(([applies]) => applies)?.[1] });
  }
  return found;
}

function readYaml(top: Folder, file: string): unknown {
  try {
    // Every scalar stays text, or Python 3.10 would become 3.1.
    return parse(top.read(file), { schema: 'failsafe', merge: true, logLevel: 'error' });
  } catch {
    return undefined;
  }
}

function runsOnChanges(on: unknown): boolean {
  const events = typeof on === 'string' || Array.isArray(on) ? [on].flat() : Object.keys(anything.parse(on));
  const push = anything.parse(anything.parse(on).push);
  const onlyTags = 'tags' in push && !('branches' in push || 'branches-ignore' in push);
  const wanted = ['pull_request', 'merge_group', 'workflow_call', ...(onlyTags ? [] : ['push'])];
  return events.some((event) => wanted.includes(event));
}

/** The first value of each axis that is not for another system, and what `include` adds to those. */
function firstEntry({ include, exclude: _, ...axes }: Record<string, unknown>): Values {
  const firstFit = (list: unknown[]): unknown =>
    list.find((each) => !OTHER_SYSTEM.test(JSON.stringify(each))) ?? list[0];
  const entry = Object.fromEntries(Object.entries(axes).map(([key, list]) => [key, firstFit([list].flat())]));
  const included = z.array(anything).catch([]).parse(include);
  const fitting = included.filter((each) =>
    Object.keys(each).every((key) => !(key in entry) || entry[key] === each[key]),
  );
  // GitHub gives an empty text for a key that only other entries have.
  const unset = included.flatMap(Object.keys);
  const all = { ...Object.fromEntries(unset.map((key) => [key, ''])), ...anything.parse(firstFit(fitting)), ...entry };
  return prefixed('matrix', all);
}

function prefixed(prefix: string, values: Record<string, unknown>): Values {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => {
      const name = `${prefix}.${key}`.toLowerCase();
      if (typeof value !== 'string') return Object.entries(prefixed(name, anything.parse(value)));
      return value.includes('${{') ? [] : [[name, value]];
    }),
  );
}

/** Without those that cannot be resolved, such as secrets. */
function filled(all: Record<string, string>, values: Values): Record<string, string> {
  const entries = Object.entries(all).map(([name, written]) => [name, fillIn(written, values)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
