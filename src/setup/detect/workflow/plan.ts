import { posix } from 'node:path';
import { isKnownRunner, toolOf } from '../../../judge/scripts/tools.js';
import { parseCommands } from '../../../shell/parse.js';
import { changesShell, quoteWord, splitScript } from '../../../shell/script.js';
import type { DetectedCheck, Plan } from '../detect-project.js';
import type { Folder } from '../folder.js';
import { CREATE_VENV } from '../python.js';
import { type Job, readJobs, type Step, WORKSPACE } from './jobs.js';
import { type Expand, type Purpose, purposeOf } from './purpose.js';

interface Line extends DetectedCheck {
  purpose: Purpose;
  env: Record<string, string>;
}

/** swarm sets these itself, or they only colour the output. */
const NEEDLESS_VARIABLE = /^CI$|COLORS?$|^TERM$/;
/** Their goals in CI need downloads that only the same goals would make, so the commands for the manifest serve better. */
const JAVA_BUILD = /(?:^|[\s/])(?:mvnw?|gradlew?)(?:\s|$)/;
const COMPARES = /^(?:git (?:--no-pager )?diff (?:.* )?--(?:exit-code|quiet)|diff |cmp )/;
const GLOBAL_PIP = /(?:^|&& )(?:python[\d.]* -m )?pip3? install/m;

/** How the project's GitHub Actions workflows install and test it. */
export async function readWorkflows(top: Folder, expand: Expand): Promise<{ plan?: Plan; notes: string[] }> {
  const jobs = (await readJobs(top)).map((job) => ({ job, lines: linesOf(job, expand) }));
  const has = (lines: Line[], wanted: Purpose): boolean => lines.some(({ purpose }) => purpose === wanted);
  const testing = jobs.filter(({ lines }) => has(lines, 'test'));
  const covered = new Set<string>();
  const plan: Plan = { source: '', setup: [], checks: [] };
  const used: typeof jobs = [];
  for (const { job, lines } of [...testing, ...jobs.filter((each) => !testing.includes(each))]) {
    // A second job with the same tools mostly repeats the first for another version or platform.
    const checks = lines.filter(
      (line) =>
        /^(?:test|lint)$/.test(String(line.purpose)) && toolsOf(line, expand).some((tool) => !covered.has(tool)),
    );
    const last = checks.at(-1);
    if (last === undefined) continue;
    for (const tool of checks.flatMap((line) => toolsOf(line, expand))) covered.add(tool);
    const setup = lines
      .slice(0, lines.indexOf(last))
      .filter(({ purpose }) => /^(?:install|build)$/.test(String(purpose)));
    // A runner's Python is the job's own, and the user's is not.
    const needsVenv = setup.some(({ run }) => GLOBAL_PIP.test(run));
    if (needsVenv) plan.setup.push(CREATE_VENV);
    for (const line of setup)
      plan.setup.push((line.cwd ? `cd ${quoteWord(line.cwd)} && ` : '') + commandOf(line, needsVenv));
    for (const line of checks)
      plan.checks.push({ run: commandOf(line, needsVenv), ...(line.cwd && { cwd: line.cwd }) });
    used.push({ job, lines });
  }
  const source = [...new Set(used.map(({ job }) => job.file))].join(' and ');
  const notes = [...servicesNote(jobs.map(({ job }) => job)), ...(testing.length > 0 ? used.flatMap(leftOut) : [])];
  return {
    plan: testing.length > 0 ? { source, setup: [...new Set(plan.setup)], checks: plan.checks } : undefined,
    notes: [...new Set(notes)],
  };
}

function linesOf({ steps }: Job, expand: Expand): Line[] {
  const lines = steps
    .filter(({ run }) => !JAVA_BUILD.test(run))
    .flatMap(splitStep)
    .map(withWorkspace)
    .map(({ run, cwd, env, unfit }): Line => {
      const line = { run, ...(cwd !== '.' && { cwd }) };
      const purpose = unfit ? { unfit } : purposeOf(line, expand);
      const isLong = run.includes('\n') && purpose !== 'other' && typeof purpose === 'string';
      return { ...line, env, purpose: isLong ? { unfit: 'is a script, not a list of commands' } : purpose };
    });
  // A script that only rewrites the expected output passes whatever the code does. The comparison is its assertion.
  return lines.map((line, at) => {
    const comparison = lines.slice(at + 1).find(({ run }) => COMPARES.test(run));
    if (comparison === undefined || line.purpose !== 'test') return line;
    if (expand(line).some(({ words }) => isKnownRunner(toolOf(words)))) return line;
    const enter = line.cwd === comparison.cwd ? [] : [`cd ${quoteWord(pathTo(comparison.cwd, line.cwd))}`];
    return { ...line, run: [line.run, ...enter, comparison.run].join(' && ') };
  });
}

function pathTo(folder = '.', from = '.'): string {
  return posix.relative(`/${from}`, `/${folder}`) || '.';
}

/** Each worktree has another path, so the workspace is named from the command's own folder. */
function withWorkspace(step: Step): Step {
  const relative = (text: string): string => text.replace(WORKSPACE, pathTo('.', step.cwd));
  const env = Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, relative(value)]));
  return { ...step, env, run: changesShell(step.run) ? step.run : relative(step.run) };
}

/** One step often installs, builds and tests. Its plain `cd` and `export` pass to the commands behind them. */
function splitStep(step: Step): Step[] {
  const script = step.run.replace(/\s*\\\n\s*/g, ' ');
  const whole = (): Step[] => splitScript(script).map((run) => ({ ...step, run }));
  let { cwd, env } = step;
  const parts: Step[] = [];
  for (const { words, within, next, negated, start, end } of parseCommands(script)) {
    if (within.length > 0 || negated || !['&&', ';'].includes(next)) return whole();
    const run = script.slice(start, end);
    const [program, ...args] = words;
    const isLiteral = !/[$`~*]/.test(run);
    if (program === 'cd' && isLiteral && /^[\w.]/.test(args[0] ?? '')) cwd = posix.join(cwd, args[0] ?? '', '.');
    else if (program === 'export' && isLiteral)
      env = {
        ...env,
        ...Object.fromEntries(args.filter((arg) => arg.includes('=')).map((arg) => arg.split(/=(.*)/s))),
      };
    else if (changesShell(run)) return whole();
    else parts.push({ ...step, run, cwd, env });
  }
  return parts;
}

function toolsOf(line: Line, expand: Expand): string[] {
  const tools = expand(line).flatMap(({ words, cwd }) => {
    const tool = toolOf(words);
    return tool ? `${cwd} ${tool.name}` : [];
  });
  return tools.length > 0 ? tools : [`${line.cwd} ${line.run}`];
}

function commandOf({ run, env, cwd }: Line, inVenv: boolean): string {
  const variables = Object.entries(env)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !NEEDLESS_VARIABLE.test(name))
    .map(([name, value]) => `${name}=${quoteWord(value)}`);
  const toRoot = '../'.repeat(cwd?.split('/').length ?? 0);
  return [
    ...(inVenv ? [`. ${toRoot}.venv/bin/activate`] : []),
    ...(variables.length > 0 ? [`export ${variables.join(' ')}`] : []),
    run,
  ].join(' && ');
}

function leftOut({ job, lines }: { job: Job; lines: Line[] }): string[] {
  return lines.flatMap(({ run, purpose }) =>
    typeof purpose === 'string' ? [] : `Left out of ${job.file}, since it ${purpose.unfit}: ${firstLine(run)}`,
  );
}

export function firstLine(command: string): string {
  const [first = ''] = command.replace(/^set -e\n/, '').split('\n');
  return command.includes('\n') || first.length > 120 ? `${first.slice(0, 120)} …` : first;
}

function servicesNote(jobs: Job[]): string[] {
  const images = [...new Set(jobs.flatMap(({ services }) => services))];
  if (images.length === 0) return [];
  return [
    `Your workflow starts ${images.join(' and ')}. Checks cannot reach this machine's servers, so start what the tests need under "services" in swarm.yaml.`,
  ];
}
