import { git } from '../git/git.js';
import { lastMerged } from '../git/landed.js';
import { applyCommit } from '../git/merge.js';
import type { Repository } from '../git/repository.js';
import { earlierResults, type Task } from '../task/task.js';
import type { Completed, Held, Hold } from './landing.js';
import type { Candidate } from './line-up.js';
import type { Target } from './target.js';

/** A task, and the commit that adds it to the steps before. */
export interface StackedTask {
  id: string;
  task: Completed;
  commit: string;
}

export interface Stack {
  steps: StackedTask[];
  held: Held[];
}

/**
 * Gives a function that puts the candidates on the target, one commit each, without those that are blamed, that
 * conflict or whose needs are left out. It writes objects only, and the same input always gives the same commits.
 */
export function stacker(
  repo: Repository,
  target: Target,
  candidates: Candidate[],
): (blamed: Map<string, Hold>) => Promise<Stack> {
  const tried = new Map<string, StackedTask | Hold>();
  return async (blamed) => {
    const stack: Stack = { steps: [], held: [] };
    for (const { id, task, needs, hold } of candidates) {
      const key = `${stack.steps.at(-1)?.commit} ${id}`;
      const known = hold ?? unmetNeed(needs, stack) ?? blamed.get(id);
      const outcome = known ?? tried.get(key) ?? (await add(repo, target, stack.steps, task));
      if (known === undefined) tried.set(key, outcome);
      if ('reason' in outcome) stack.held.push({ id, ...outcome });
      else stack.steps.push(outcome);
    }
    return stack;
  };
}

function unmetNeed(needs: Task[], { steps, held }: Stack): Hold | undefined {
  const need = needs.find(({ id }) => !steps.some((step) => step.id === id));
  if (need === undefined) return undefined;
  let status = held.some(({ id }) => id === need.id) ? 'is held' : 'is left out';
  if (need.state.kind !== 'completed') status = `is ${need.state.kind}`;
  if (need.cleaned) status = 'was dropped';
  return { reason: 'needs', message: `it needs ${need.name}, which ${status}`, files: [] };
}

async function add(
  repo: Repository,
  target: Target,
  steps: StackedTask[],
  task: Completed,
): Promise<StackedTask | Hold> {
  const parent = steps.at(-1)?.commit ?? target.tip;
  const since = await lastMerged(repo, earlierResults(task), target.tip);
  const merged = await applyCommit(repo, parent, task.state.commit, since);
  if ('tree' in merged) return { id: task.id, task, commit: await commitAs(repo, task, merged.tree, parent) };
  const files = merged.conflicts;
  const input = [parent, `^${target.tip}`, '--', ...files, ''].join('\n');
  const touching = await git(repo, ['--literal-pathspecs', 'rev-list', '--stdin'], { input });
  const rivals = steps.filter(({ commit }) => touching.includes(commit)).map((step) => step.task.name);
  const message = `it conflicts with ${some(rivals) || target.name}${files.length > 0 ? ` in ${some(files)}` : ''}`;
  return { reason: 'conflict', message, files };
}

/** The message, author and dates come from the result and the parent, so that the same landing gives the same commit. */
async function commitAs(repo: Repository, task: Completed, tree: string, parent: string): Promise<string> {
  const describe = async (commit: string, format: string): Promise<string[]> =>
    (await git(repo, ['rev-list', '-1', '--no-commit-header', '--date=raw', `--format=${format}`, commit])).split('\0');
  const [[name = '', email = '', authored = '', message = ''], [parentDate = '']] = await Promise.all([
    describe(task.state.commit, '%an%x00%ae%x00%ad%x00%B'),
    describe(parent, '%cd'),
  ]);
  const committed = Number.parseInt(parentDate, 10) > Number.parseInt(authored, 10) ? parentDate : authored;
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_AUTHOR_DATE: `@${authored}`,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
    GIT_COMMITTER_DATE: `@${committed}`,
  };
  return git(repo, ['commit-tree', '--no-gpg-sign', tree, '-p', parent], { input: `${message.trimEnd()}\n`, env });
}

function some(names: string[]): string {
  return `${names.slice(0, 5).join(', ')}${names.length > 5 ? ` and ${names.length - 5} more` : ''}`;
}
