import { resolve } from 'node:path';
import { agentFor } from '../agents/agents.js';
import { requireTools } from '../attempt/requirements.js';
import { trySandbox } from '../attempt/sandbox-trial.js';
import { agentsOf } from '../config/agents.js';
import { parseBudget } from '../config/amounts.js';
import { parseDeadline } from '../config/duration.js';
import { type Config, loadConfig } from '../config/load-config.js';
import type { Budget } from '../config/settings.js';
import { SwarmError } from '../error/swarm-error.js';
import { isDirty } from '../git/branches.js';
import { branchOf, findCommit, resolveBase } from '../git/refs.js';
import { openRepository, type Repository } from '../git/repository.js';
import { mostAgents } from '../process/agent-seats.js';
import { sharedUrl } from '../store/connection.js';
import { type ProjectOptions, withProject } from '../store/project.js';
import type { TaskSpec } from '../task/spec.js';
import type { Task } from '../task/task.js';
import { readTasks } from './files/read-tasks.js';
import { isGitHubArgument, parseRequest } from './github/address.js';
import type { FromGitHub } from './github/read.js';
import { readTexts, type TaskText } from './texts.js';

export interface SubmitOptions extends ProjectOptions {
  /** Task files, folders or globs; or `github:123`, an issue's URL, `github:label=NAME` or `github:feedback`. */
  files: string[];
  /** Tasks that an agent wrote. They have no file, and can loosen no setting. */
  texts?: TaskText[];
  /** Queue a file even if it was submitted before. */
  force?: boolean;
  concurrency?: number;
  /** When unfinished tasks end as `deadline`, such as `07:00` or `6h`. */
  until?: string;
  /** For the whole run, such as `$20` or `5M tokens`. */
  budget?: string;
}

type Base = Pick<Task, 'pinned' | 'baseBranch'>;

/** A submit with everything checked that can be checked without Redis. */
export interface Prepared {
  repo: Repository;
  config: Config;
  project: string;
  entries: ({ spec: TaskSpec } & Base)[];
  github?: FromGitHub;
  force: boolean;
  until?: string;
  /** What to tell the user, once Redis has answered: a failure should be the only thing said. */
  notes: string[];
}

export async function prepare(options: SubmitOptions, willRunHere: boolean): Promise<Prepared> {
  const { force = false } = options;
  const until = options.until === undefined ? undefined : parseDeadline(options.until).toISOString();
  const cwd = resolve(options.cwd ?? '.');
  const repo = await openRepository(cwd);
  const config = await loadConfig(repo.cwd);
  if (options.budget !== undefined) config.settings.runBudget = runBudget(options.budget);
  const ignored = new Set<string>();
  const requests = options.files.filter(isGitHubArgument).map(parseRequest);
  const paths = options.files.filter((arg) => !isGitHubArgument(arg));
  const files = await readTasks(paths, {
    cwd,
    root: repo.cwd,
    config,
    onIgnoredKey: (key) => ignored.add(key),
    onIgnoredLine: (place) =>
      options.onNotice?.(`${place} is left as text. To make it a check, write Verify: \`COMMAND\``),
  });
  files.push(...(await readTexts(options.texts ?? [], { root: repo.cwd, config }, files)));
  sharedUrl();
  mostAgents();
  const project = options.project ?? config.project ?? repo.clone;
  let github: FromGitHub | undefined;
  if (requests.length > 0) {
    const { readGitHub } = await import('./github/read.js');
    const { settings } = config;
    github = await withProject({ ...options, repo, project }, (open) =>
      readGitHub(open, requests, { settings, force }),
    );
  }
  const specs = [...files, ...(github?.specs ?? [])];
  for (const { name, file } of github?.specs ?? []) {
    const clash = files.find((spec) => spec.name.toLowerCase() === name);
    if (clash)
      throw new SwarmError('input', { file: clash.file, message: `${file} has its name`, hint: 'Rename the file' });
  }
  for (const spec of specs) requireMeasurable(spec);

  const bases = new Map<string, Base>();
  const entries: Prepared['entries'] = [];
  for (const spec of specs) {
    const name = spec.settings.base;
    const base = bases.get(name) ?? { pinned: await resolveBase(repo, name), baseBranch: await branchOf(repo, name) };
    bases.set(name, base);
    entries.push({ spec, ...base });
  }
  if (specs.length > 0 && (await findCommit(repo, 'refs/heads/swarm'))) {
    throw new SwarmError('missing', {
      message: 'A branch named swarm keeps git from making the result branches, swarm/<id>',
      hint: 'Rename it: git branch -m swarm NEW-NAME',
    });
  }
  const kinds = new Map(
    specs.map(({ settings }) => [JSON.stringify([agentsOf(settings), settings.checks.length > 0]), settings]),
  );
  if (willRunHere) for (const settings of kinds.values()) await requireTools(settings, repo.cwd);
  // A custom agent has no sandbox.
  const builtIn = specs.flatMap(({ settings }) => agentsOf(settings)).filter(({ command }) => !command);
  const runsCommands = specs.some(({ settings: { setup, checks } }) => setup.length + checks.length > 0);
  if (willRunHere && (runsCommands || builtIn.length > 0)) await trySandbox(repo, config.settings, builtIn);

  const notes = [...bases].map(([name, { pinned }]) => `Base: ${pinned.slice(0, 12)} (${name})`);
  if (ignored.size > 0) notes.push(`Ignored in front matter, as another tool's: ${[...ignored].join(', ')}`);
  if (bases.has('HEAD') && (await isDirty(repo))) {
    notes.push('The checkout is dirty. Tasks start from the commit, without your uncommitted changes');
  }
  return { repo, config, project, entries, github, force, until, notes };
}

function runBudget(text: string): Budget {
  const budget = parseBudget(text);
  if (budget) return budget;
  throw new SwarmError('input', {
    message: `--budget ${text} is not an amount`,
    hint: 'For example: --budget 20usd, --budget 5M',
  });
}

/** Without prices, a budget in dollars would never be reached. */
function requireMeasurable({ file, settings }: TaskSpec): void {
  const { budget, runBudget, prices } = settings;
  const inDollars = [budget, runBudget].some((limit) => limit && 'usd' in limit);
  const unpriced = agentsOf(settings).find((choice) => agentFor(choice).needsPrices && !prices[choice.name]);
  if (!inDollars || unpriced === undefined) return;
  throw new SwarmError('input', {
    file,
    message: `its budget is in dollars, and ${unpriced.name} reports only tokens`,
    hint: `Give the budget in tokens, or add to swarm.yaml: prices: { ${unpriced.name}: { input: 1.25, output: 10 } }`,
  });
}
