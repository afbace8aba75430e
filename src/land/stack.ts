import { lastMerged } from '../git/contained.js';
import { git } from '../git/git.js';
import { applyCommit } from '../git/merge.js';
import { listed } from '../report/wording.js';
import { earlierResults, type Task } from '../task/task.js';
import { commitAs } from './commits.js';
import type { LandContext } from './context.js';
import type { Held, Hold } from './landing.js';
import type { Entry } from './line-up.js';

/** An entry, and the commit that adds it to the steps before. */
export type StackedTask = Entry & { commit: string };

interface Stack {
  steps: StackedTask[];
  held: Held[];
}

/**
 * Gives a function that puts the entries on the target, one commit each, without those that are blamed, that
 * conflict or whose needs are left out. It writes objects only, and the same input always gives the same commits.
 */
export function stacker(context: LandContext, entries: Entry[]): (blamed: Map<string, Hold>) => Promise<Stack> {
  const tried = new Map<string, StackedTask | Hold>();
  return async (blamed) => {
    const stack: Stack = { steps: [], held: [] };
    for (const entry of entries) {
      const key = `${stack.steps.at(-1)?.commit} ${entry.id}`;
      const known = entry.hold ?? unmetNeed(entry.needs, stack) ?? blamed.get(entry.id);
      const outcome = known ?? tried.get(key) ?? (await add(context, stack.steps, entry));
      if (known === undefined) tried.set(key, outcome);
      if ('reason' in outcome) stack.held.push({ id: entry.id, ...outcome });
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

async function add({ repo, target }: LandContext, steps: StackedTask[], entry: Entry): Promise<StackedTask | Hold> {
  const result = entry.task.state.commit;
  const parent = steps.at(-1)?.commit ?? target.tip;
  const since = await lastMerged(repo, earlierResults(entry.task), target.tip);
  const merged = await applyCommit(repo, parent, result, since);
  if ('tree' in merged) return { ...entry, commit: await commitAs(repo, result, merged.tree, parent) };
  const files = merged.conflicts;
  const input = [parent, `^${target.tip}`, '--', ...files, ''].join('\n');
  const touching = await git(repo, ['--literal-pathspecs', 'rev-list', '--stdin'], { input });
  const rivals = steps.filter(({ commit }) => touching.includes(commit)).map(({ task }) => task.name);
  const where = files.length > 0 ? ` in ${listed(files, 5)}` : '';
  return { reason: 'conflict', message: `it conflicts with ${listed(rivals, 5) || target.name}${where}`, files };
}
