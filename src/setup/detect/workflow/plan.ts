import { posix } from 'node:path';
import { isKnownRunner, toolOf } from '../../../judge/scripts/tools.js';
import { parseCommands } from '../../../shell/parse.js';
import { changesShell, quoteWord, splitScript } from '../../../shell/script.js';
import type { Commands, DetectedCheck } from '../detect-project.js';
import type { Folder } from '../folder.js';
import { CREATE_VENV } from '../python.js';
import { type Job, type JobStep, readJobs, WORKSPACE } from './jobs.js';
import { type Expand, type Purpose, purposeOf } from './purpose.js';

interface Line extends DetectedCheck {
  purpose: Purpose;
  env: Record<string, string>;
}

/** swarm sets these itself, or they only colour the output. */
const NEEDLESS_VARIABLE = /^CI$|COLORS?$|^TERM$/;
/** A workflow's Maven and Gradle commands download as they run, which a check cannot. Those for the manifest are used. */
const JAVA_BUILD = /(?:^|[\s/])(?:mvnw?|gradlew?)(?:\s|$)/;
const COMPARES = /^(?:git (?:--no-pager )?diff (?:.* )?--(?:exit-code|quiet)|diff |cmp )/;
const GLOBAL_PIP = /(?:^|&& )(?:python[\d.]* -m )?pip3? install/m;
const SERVICES_ADVICE =
  'Checks cannot reach this machine\'s servers, so start what the tests need under "services" in swarm.yaml.';

/** How the project's GitHub Actions workflows install and test it. */
export function readWorkflows(top: Folder, expand: Expand): { plan?: Commands; notes: string[] } {
  const jobs = readJobs(top).map((job) => ({ ...job, lines: linesOf(job, expand) }));
  const images = [...new Set(jobs.flatMap(({ services }) => services))].join(' and ');
  const notes = new Set(images ? [`Your workflow starts ${images}. ${SERVICES_ADVICE}`] : []);
  const testing = jobs.filter(({ lines }) => lines.some(({ purpose }) => purpose === 'test'));
  if (testing.length === 0) return { notes: [...notes] };

  const [files, coveredTools] = [new Set<string>(), new Set<string>()];
  const plan: Omit<Commands, 'source'> = { setup: [], checks: [] };
  for (const { file, lines } of new Set([...testing, ...jobs])) {
    // A second job with the same tools mostly repeats the first for another version or platform.
    const checks = lines
      .filter(({ purpose }) => purpose === 'test' || purpose === 'lint')
      .filter((line) => toolsOf(line, expand).some((tool) => !coveredTools.has(tool)));
    const last = checks.at(-1);
    if (last === undefined) continue;
    for (const tool of checks.flatMap((line) => toolsOf(line, expand))) coveredTools.add(tool);
    const setup = lines.slice(0, lines.indexOf(last)).filter(({ purpose }) => purpose === 'setup');
    // A runner's Python is the job's own, and the user's is not.
    const inVenv = setup.some(({ run }) => GLOBAL_PIP.test(run));
    if (inVenv) plan.setup.push(CREATE_VENV);
    for (const line of setup)
      plan.setup.push((line.cwd ? `cd ${quoteWord(line.cwd)} && ` : '') + commandOf(line, inVenv));
    for (const line of checks) plan.checks.push({ run: commandOf(line, inVenv), ...(line.cwd && { cwd: line.cwd }) });
    files.add(file);
    for (const { run, purpose } of lines)
      if (typeof purpose !== 'string') notes.add(`Left out of ${file}, since it ${purpose.unfit}: ${firstLine(run)}`);
  }
  return { plan: { ...plan, source: [...files].join(' and ') }, notes: [...notes] };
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
function withWorkspace(step: JobStep): JobStep {
  const relative = (text: string): string => text.replace(WORKSPACE, pathTo('.', step.cwd));
  const env = Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, relative(value)]));
  return { ...step, env, run: changesShell(step.run) ? step.run : relative(step.run) };
}

/** One step often installs, builds and tests. Its plain `cd` and `export` pass to the commands behind them. */
function splitStep(step: JobStep): JobStep[] {
  const script = step.run.replace(/\s*\\\n\s*/g, ' ');
  const whole = (): JobStep[] => splitScript(script).map((run) => ({ ...step, run }));
  let { cwd, env } = step;
  const parts: JobStep[] = [];
  for (const { words, within, next, negated, start, end } of parseCommands(script)) {
    if (within.length > 0 || negated || !['&&', ';'].includes(next)) return whole();
    const run = script.slice(start, end);
    const [program, ...args] = words;
    const assignments = args.filter((arg) => arg.includes('=')).map((arg) => arg.split(/=(.*)/s));
    const isLiteral = !/[$`~*]/.test(run);
    if (program === 'cd' && isLiteral && /^[\w.]/.test(args[0] ?? '')) cwd = posix.join(cwd, args[0] ?? '', '.');
    else if (program === 'export' && isLiteral) env = { ...env, ...Object.fromEntries(assignments) };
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
  const activate = inVenv ? `. ${toRoot}.venv/bin/activate && ` : '';
  return `${activate}${variables.length > 0 ? `export ${variables.join(' ')} && ` : ''}${run}`;
}

export function firstLine(command: string): string {
  const [first = ''] = command.replace(/^set -e\n/, '').split('\n');
  return command.includes('\n') || first.length > 120 ? `${first.slice(0, 120)} …` : first;
}
