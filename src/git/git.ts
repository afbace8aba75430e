import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SimpleGit } from 'simple-git';
import { swarmHome } from '../config/home.js';
import { SwarmError } from '../error/swarm-error.js';
import { launch, notFound } from '../process/launch.js';

const gitDeadlineMs = 10 * 60_000;

/** No hook, monitor, signer or background job may run, every worktree is a full checkout, and no edit goes unseen. */
const gitSettings: string[] = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.sparseCheckout=false',
  'core.splitIndex=false',
  'core.quotePath=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.ignoreStat=false',
  'core.untrackedCache=false',
  'core.safecrlf=false',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
  // With reftable, all refs share one lock.
  'reftable.lockTimeout=10000',
  // The rest are git's defaults. The user's own values would change what swarm reads from git's output.
  ...['ui', 'diff', 'grep', 'status', 'branch'].map((command) => `color.${command}=false`),
  'diff.renameLimit=1000',
  'diff.indentHeuristic=true',
  'diff.suppressBlankEmpty=false',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'trailer.separators=:',
];

/** A git hook that calls swarm has these set, and they would point every call at the user's own index. */
const locating = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|NAMESPACE|CONFIG)$/;
/** These change what git prints, or which files, attributes and history it sees. */
const distorting = /^GIT_(DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS|ATTR_SOURCE|(GRAFT|SHALLOW)_FILE|TRACE\w*|PRINT_\w+)$/;

export interface GitPlace {
  cwd: string;
  /** Given for a worktree, whose `.git` file an agent could have pointed elsewhere. */
  gitDir?: string;
  index?: string;
  /** Further `key=value` settings for every call. */
  settings?: string[];
}

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  /** `latin1` keeps every byte of a file name. */
  encoding?: 'utf8' | 'latin1';
  timeoutMs?: number;
  keepFinalNewline?: boolean;
}

export interface GitResult {
  code: number | undefined;
  stdout: string;
  stderr: string;
}

/** Runs git and returns its output. Throws if it fails. */
export async function git(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(place, args, options);
  if (code !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim() || `exit ${code}`}`);
  return stdout;
}

/** For the commands whose exit code is an answer. */
export async function tryGit(place: GitPlace, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const settings = [...gitSettings, ...(place.settings ?? [])].flatMap((setting) => ['-c', setting]);
  const { code, stdout, stderr } = await launch({
    command: ['git', ...settings, ...args],
    cwd: place.cwd,
    env: {
      ...gitEnvironment(),
      ...(place.gitDir && { GIT_DIR: place.gitDir, GIT_WORK_TREE: place.cwd }),
      ...(place.index && { GIT_INDEX_FILE: place.index }),
      ...options.env,
    },
    input: options.input,
    timeoutMs: options.timeoutMs ?? gitDeadlineMs,
  });
  if (code === notFound) {
    throw new SwarmError('missing', { message: 'git is not on PATH', hint: 'Install git 2.38 or later' });
  }
  const textOf = (bytes: Buffer): string => {
    const text = bytes.toString(options.encoding);
    return options.keepFinalNewline || !text.endsWith('\n') ? text : text.slice(0, -1);
  };
  return { code, stdout: textOf(stdout), stderr: textOf(stderr) };
}

/**
 * For git's porcelain: worktrees, branches, remotes and status. Plumbing goes through `git`, since it needs bytes on
 * stdin and stdout, and simple-git waits 50 ms after each command that prints nothing.
 */
export async function gitClient({ cwd }: GitPlace): Promise<SimpleGit> {
  // Loaded late, since a short command such as `status` needs none.
  const { simpleGit } = await import('simple-git');
  const env = Object.entries({ ...process.env, ...gitEnvironment() }).filter(([, value]) => value !== undefined);
  return simpleGit(cwd, {
    config: gitSettings,
    trimmed: true,
    timeout: { block: gitDeadlineMs },
    // Its guards are for settings from strangers. These are swarm's and the user's own.
    allowConfig: ['*'],
    allowEnvironment: env.map(([name]) => name),
    unsafe: { allowUnsafeConfigEnvCount: true },
    // By default, a failure that prints nothing counts as success.
    errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : Buffer.from(`git exited with ${exitCode}`)),
  }).env(Object.fromEntries(env));
}

/** `ignore = all` in `.gitmodules` or the user's config would otherwise hide that a submodule has moved. */
export const diffTree: string[] = ['diff-tree', '-r', '--ignore-submodules=none'];

/** For comparing two commits. `diff-tree` would read the whole index, and the user's own attributes could make text binary. */
export function withoutIndex(place: GitPlace): GitPlace {
  const settings = [...(place.settings ?? []), 'core.attributesFile=/dev/null', 'core.bigFileThreshold=512m'];
  return { ...place, settings, index: '/nonexistent/index' };
}

/** The fields of a `-z` output. */
export function fields(output: string): string[] {
  return output.split('\0').filter((field) => field !== '');
}

function gitEnvironment(): Record<string, string | undefined> {
  const misleading = Object.keys(process.env).filter((name) => locating.test(name) || distorting.test(name));
  return {
    ...Object.fromEntries(misleading.map((name) => [name, undefined])),
    LC_ALL: 'C',
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_REPLACE_OBJECTS: '1',
  };
}

/** Runs `work` with the path of a file for git to write. It is not in /tmp, where a sandboxed command could change it. */
export async function withScratchFile<T>(work: (file: string) => Promise<T>): Promise<T> {
  const file = join(swarmHome(), `scratch-${randomUUID()}`);
  return work(file).finally(() => rmSync(file, { force: true }));
}

/** Runs `work` with a scratch index that holds a commit's files. */
export function withIndexOf<T>(place: GitPlace, commit: string, work: (place: GitPlace) => Promise<T>): Promise<T> {
  return withScratchFile(async (index) => {
    await git({ ...place, index }, ['read-tree', commit]);
    return work({ ...place, index });
  });
}
