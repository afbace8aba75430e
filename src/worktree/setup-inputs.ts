import { posix } from 'node:path';
import { pathMatcher } from '../config/path-patterns.js';
import { cachedGit } from '../git/cached.js';
import { listFiles } from '../git/files.js';
import { fields, tryGit } from '../git/git.js';
import { isWithin } from '../sandbox/policy.js';
import type { AttemptContext } from './attempt-context.js';

type PathTest = (path: string) => boolean;

const anyFile: PathTest = () => true;
const perTask = 'SWARM_(TASK_ID|ATTEMPT|BASE)';

interface KnownInstaller {
  command: RegExp;
  inputs: RegExp;
  /** Each finds, in the files that `paths` names, a sign that the install reads the project's own code too. */
  readsCode?: { paths: string[]; sign: string; unless?: string }[];
}

/** Not those that install outside the worktree. */
const flags = String.raw`(?: +(?!-g\b|--(?:global|location|user|system)\b)--?[\w-]+(?:=[\w,]+)?)*`;
const folderInside = String.raw`(?!\.\.)[\w.][\w./-]*`;
const venvPip = String.raw`${folderInside}/(?:python[\d.]* -m )?pip3?`;
const requirement = String.raw`(?: +-r +\S+\.txt| +[a-z][\w-]*(?:==[\d.]+)?)`;
const lifecycleScript = '"((pre|post)?(install|prepare)|prepublish)" *:|"dependencies" *: *"';
/** A whole line. These read only dotfiles and `patches`, which are inputs anyway. */
const harmlessScript = '^[[:space:]]*"(prepare|postinstall)": *"(husky( install)?|patch-package)",?[[:space:]]*$';

/** What an installer, or a dependency's install script, may run if a commit brings it along. */
const tooling =
  /(?:^|\/)(?:\.[^/]+|node_modules|site-packages|pyvenv\.cfg|(?:pip|python)[\d.]*|[^/]+\.config\.[cm]?[jt]s)(?:\/|$)/;

/** The commands whose inputs are known. */
const installers: KnownInstaller[] = [
  {
    command: new RegExp(
      `^(?:corepack )?(?:npm (?:ci|i|install)|(?:pnpm|bun) (?:i|install)|yarn(?: install)?)${flags}$`,
    ),
    inputs:
      /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-[^/]*|yarn\.lock|bun(?:\.lockb?|fig\.toml)|\.(?:npm|yarn|pnpm)[^/]*|patches)(?:\/|$)|\.(?:tgz|gyp|prisma|patch)$/,
    readsCode: [
      { paths: ['*package.json'], sign: `${lifecycleScript}|"(file|link|portal):|"injected"`, unless: harmlessScript },
      // Yarn can keep its copy of a folder in an archive, where `holdsProjectCopy` does not see it.
      { paths: ['*yarn.lock'], sign: '@file:' },
      // A workspace's program is linked only if its file is there.
      { paths: ['*/package.json'], sign: '"bin" *:' },
      { paths: ['*binding.gyp'], sign: '.' },
      { paths: ['*.pnpmfile.*'], sign: 'require|import' },
      { paths: ['*.npmrc', '*pnpm-workspace.yaml'], sign: '^ *(node-?[oO]ptions|script-?[sS]hell|git|pnpmfile) *[=:]' },
      { paths: ['*.yarnrc', '*.yarnrc.yml'], sign: `([pP]ath:?|^ *-) +["']?([.]/)?[[:alnum:]_][^ :]*[.][cm]?js` },
    ],
  },
  {
    command: new RegExp(
      String.raw`^python[\d.]* -m venv ${folderInside}$|^${venvPip} install(?:${flags}${requirement})+${flags}$`,
    ),
    inputs: /\.(?:txt|in|whl)$/,
    readsCode: [{ paths: ['*.txt'], sign: '^ *(-e|--editable|[.]|[[:alnum:]_-]+/|-[rc] .*[.](pip|cfg))|file:' }],
  },
  { command: /^go mod download$/, inputs: /(?:^|\/)go\.(?:mod|sum|work)$/ },
  {
    command: new RegExp(`^cargo fetch${flags}$`),
    inputs: /(?:^|\/)(?:Cargo\.(?:toml|lock)$|\.cargo\/|rust-toolchain)/,
    readsCode: [{ paths: ['*.cargo/config*', '*rust-toolchain*'], sign: 'rustc|credential-provider|^ *path *=' }],
  },
  { command: /^cd [\w./-]+$/, inputs: /(?!)/ },
];

const copiesProject = new Set<string>();

/** From now on, any file is an input of this set-up, which was seen to install a copy of the project's own code. */
export function noteProjectCopy(context: AttemptContext): void {
  copiesProject.add(setupKey(context));
}

function setupKey({ repo, task }: AttemptContext): string {
  return JSON.stringify([repo.clone, task.settings.setup]);
}

/**
 * Which changes to a commit call for another set-up. `undefined` if every use of a worktree does: the set-up is
 * for one task, or may do something outside the worktree, such as filling a database.
 */
export async function setupInputs(context: AttemptContext, commit: string): Promise<PathTest | undefined> {
  const { setup, teardown, network, env, sandbox, setupInputs: declared } = context.task.settings;
  if (teardown.length > 0 || new RegExp(perTask).test(setup.join('\n'))) return undefined;
  if (declared !== undefined && !copiesProject.has(setupKey(context))) {
    const isDeclared = declared.length === 0 ? () => false : pathMatcher(declared);
    return (await filesWith(context, commit, perTask)).some(isDeclared) ? undefined : isDeclared;
  }

  const known = await knownInputs(context, commit, stepsOf(setup));
  if (known) return known;
  const reachesHosts = typeof network === 'object' ? network.hosts.length > 0 : network;
  const reachesOutside = reachesHosts || env.length > 0 || sandbox === false || sandbox.write.length > 0;
  return reachesOutside || (await filesWith(context, commit, perTask)).length > 0 ? undefined : anyFile;
}

/** Whether the commands, or any file that they may run, name a variable that differs from task to task. */
export async function mayReadTaskVariables(
  context: AttemptContext,
  commit: string,
  commands: string[],
): Promise<boolean> {
  return new RegExp(perTask).test(commands.join('\n')) || (await filesWith(context, commit, perTask)).length > 0;
}

/** What may be done with a set-up at one commit. */
export interface SetupPlan {
  /** It runs nothing but what the user's own commit holds. */
  trusted: boolean;
  /** Which changes call for another. Absent if every use of a worktree does. */
  isInput?: PathTest;
  /** Why other worktrees may have a copy of it: its commands are known, or the user has said what it reads. */
  sharing?: 'known' | 'declared';
}

/** These keep a Python environment outside the worktree, under a hash of its path. */
const findsByPath = /(?:^|\/)(?:poetry\.lock|pdm\.lock|Pipfile|hatch\.toml)$/;

export async function planSetup(context: AttemptContext, commit: string): Promise<SetupPlan> {
  const { setup, setupInputs: declared } = context.task.settings;
  const [isRead, mayRun] = await Promise.all([setupInputs(context, commit), agentFilesRun(context, commit)]);
  const trusted = mayRun === undefined;
  if (!isRead) return { trusted };
  // A file that `copy` names is copied only while no commit tracks it.
  const isCopy: PathTest = (path) => context.copies.some((copy) => isWithin(copy, path));
  const isInput: PathTest = (path) => isRead(path) || isCopy(path) || Boolean(mayRun?.(path));
  if (setup.length === 0 || mayRun === anyFile) return { trusted, isInput };
  if (await knownInputs(context, commit, stepsOf(setup))) return { trusted, isInput, sharing: 'known' };
  const isShared = declared && !(await listFiles(context.repo, commit)).some((path) => findsByPath.test(path));
  return { trusted, isInput, sharing: isShared ? 'declared' : undefined };
}

/** Whether set-up or teardown at `commit` could run anything that the user's own commit does not hold. */
export async function changesSetup(context: AttemptContext, commit: string): Promise<boolean> {
  return (await agentFilesRun(context, commit)) !== undefined;
}

/**
 * The files through which an agent's change may reach set-up or teardown, if it can. `setup_inputs` is ignored: a script
 * that it leaves out still runs.
 */
async function agentFilesRun(context: AttemptContext, commit: string): Promise<PathTest | undefined> {
  const { base, pinned = base, settings } = context.task;
  const steps = stepsOf([...settings.setup, ...settings.teardown]);
  if (steps.length === 0 || commit === pinned) return undefined;
  const [before, after] = await Promise.all([entriesOf(context, pinned), entriesOf(context, commit)]);
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  const changed = paths.filter((path) => before.get(path) !== after.get(path));
  if (changed.length === 0) return undefined;
  const isInput = await knownInputs(context, commit, steps);
  if (!isInput) return anyFile;

  const isLink: PathTest = (path) => /^1[26]0000/.test(after.get(path) ?? '');
  // Behind a link, any file can be an input.
  if (changed.some(isLink) || paths.some((path) => isLink(path) && isInput(path))) return anyFile;
  const added = changed.filter((path) => !before.has(path));
  if (steps.some((step) => / -m /.test(step)) && shadowsPython(added, [...before.keys()], steps)) return anyFile;
  // In lower case too, because a Mac opens Package.json for package.json.
  const isRead: PathTest = (path) => [path, path.toLowerCase()].some((name) => isInput(name) || tooling.test(name));
  return changed.some(isRead) ? isRead : undefined;
}

function stepsOf(commands: string[]): string[] {
  return commands.flatMap((line) => line.split(/&&|\n/)).flatMap((step) => step.trim() || []);
}

/** `undefined` unless every step is an installer that reads none of the project's code. */
async function knownInputs(context: AttemptContext, commit: string, steps: string[]): Promise<PathTest | undefined> {
  const used = installers.filter(({ command }) => steps.some((step) => command.test(step)));
  if (copiesProject.has(setupKey(context))) return undefined;
  if (!steps.every((step) => used.some(({ command }) => command.test(step)))) return undefined;
  for (const { sign, paths, unless } of used.flatMap(({ readsCode = [] }) => readsCode))
    if ((await filesWith(context, commit, sign, paths, unless)).length > 0) return undefined;
  return (path) => /(?:^|\/)\.[^/]+$/.test(path) || used.some(({ inputs }) => inputs.test(path));
}

/** `python -m` imports from the current folder first, so a new module or package there can replace one of Python's. */
function shadowsPython(added: string[], existing: string[], steps: string[]): boolean {
  const folders = new Set(existing.map((path) => posix.dirname(path)));
  const entered = ['.', ...steps.flatMap((step) => (step.startsWith('cd ') ? posix.basename(step.slice(3)) : []))];
  return added
    .filter((path) => /\.(?:pyc?|so)$/i.test(path))
    .map((path) => ({ folder: posix.dirname(path), name: posix.basename(path) }))
    .some(
      ({ folder, name }) =>
        !folders.has(folder) || entered.includes(posix.basename(folder)) || /^__init__\./i.test(name),
    );
}

/** Each path's mode and object. */
async function entriesOf({ repo }: AttemptContext, commit: string): Promise<Map<string, string>> {
  const entries = fields(await cachedGit(repo, [commit], ['ls-tree', '-rz', '--full-tree', commit]));
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, entry.indexOf('\t'))]));
}

async function filesWith(
  { repo }: AttemptContext,
  commit: string,
  sign: string,
  paths: string[] = [],
  unless?: string,
): Promise<string[]> {
  const patterns = ['-e', sign, ...(unless ? ['--and', '--not', '-e', unless] : [])];
  const { code, stdout, stderr } = await tryGit(repo, ['grep', '-zlIE', ...patterns, commit, '--', ...paths]);
  if (code !== 0 && code !== 1) throw new Error(`git grep failed: ${stderr.trim()}`);
  return fields(stdout).map((found) => found.slice(commit.length + 1));
}
