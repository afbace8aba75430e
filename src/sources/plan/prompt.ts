import type { Settings } from '../../config/settings.js';
import { fence, inlineCode } from '../../report/markdown.js';
import { type Answer, describeFault, type Fault } from './answer.js';

const role = `You are the planner. Turn the goal below into tasks for coding agents that work unattended.

Read the repository first: its instruction files, the code that the goal touches, and its tests. You may run commands.
Do none of the work, since this checkout is thrown away.

Each task goes to a new agent, which sees the repository and that task alone: not the goal, and not the other tasks. A
reviewer then holds the result to the task's words, and it is merged with no person reading it.`;

const answer = `# Your answer

\`tasks\`: all that the goal asks for, and nothing more. Leave out what the code already does, and the ticked items of a
checklist. A task is one small change that can be merged alone, with its own tests and docs. A small goal is one task.
- \`name\`: a few lower-case words joined by "-".
- \`title\`: one line, like a commit's subject.
- \`text\`: Markdown. Say what is wanted, why, and where in the code. Then list the requirements, each one sentence that a
  reviewer can quote and check. Carry over the goal's exact names, values and messages, and fix every name that
  \`verify\` or another task relies on. Leave the rest of the design to the agent: require only what the goal or the
  repository's rules ask for, since each edge case that you settle is behaviour that nobody ordered, and one more way
  for good work to be rejected. Settings and checks have no effect here.
- \`needs\`: the tasks whose results it starts from. All others run at the same time, so of two tasks that change the same
  code, or add to the same place in a file, one must need the other.
- \`scope\`: the paths or globs, from the root, that it may change, with its tests and docs. Be generous, or give none.
- \`verify\`: shell commands, usually one, that fail today and pass once the task is done right. Only the exit code counts.
  Test behaviour, not the source's wording: a short inline script, or a new test file that the text asks for by its path.
  They run from the root of a clean, sandboxed checkout. Try each, and see that it fails for the right reason. Give none
  where no command can tell, as for a refactoring.

\`questions\`: only what the goal's owner must decide. Nobody can answer now, so plan the likeliest reading and say which
you took, or leave out the part that depends on the answer. If nothing is left to do, say so here.`;

/** `taken` names the files in the folder that the tasks go to. */
export function planPrompt(goal: string, { checks, scope }: Settings, taken: string[]): string {
  const facts = [
    ['These checks run on every result, so leave them out of `verify`', checks.map(({ run }) => run)],
    ['Every task has this scope, so give none', scope],
    ['These files exist in the folder for tasks, so use other names', taken.slice(0, 200)],
  ] as const;
  const known = facts.flatMap(([fact, items]) =>
    items.length > 0 ? `${fact}: ${items.map((item) => inlineCode(item, 300)).join(', ')}` : [],
  );
  return [role, `# The goal\n\n${fence(goal)}`, answer, ...known].join('\n\n');
}

/** `earlier` is for an agent that cannot resume, and so has forgotten its plan. */
export function faultsPrompt(faults: Fault[], earlier?: Answer): string {
  return [
    ...(earlier ? [`# Your earlier plan\n\n${fence(JSON.stringify(earlier, null, 1))}`] : []),
    '# Faults',
    'swarm checked your plan, and ran each `verify` on the code as it is today.',
    faults.map((fault) => `- ${describeFault(fault)}`).join('\n'),
    'Mend these, and give the whole plan again. Drop a task that turns out to be done already.',
  ].join('\n\n');
}
