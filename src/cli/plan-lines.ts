import { readdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Plan } from '../commands/plan.js';
import { oneLine } from '../report/markdown.js';
import { count } from '../report/wording.js';
import { quoteWord } from '../shell/script.js';
import { shownPath } from '../sources/files/find-files.js';
import { describeFault } from '../sources/plan/answer.js';
import { table } from './task-lines.js';
import { stdoutColors } from './terminal.js';

/** The order, what is still wrong, the questions, and what to do next. `from` is the folder given with `-C`. */
export async function planLines(plan: Plan, from?: string): Promise<string[]> {
  const { tasks, questions, faults } = plan;
  const rows = tasks.map(({ step, name, needs, title }) => [
    String(step),
    name,
    oneLine(needs.join(', ')) || '-',
    title,
  ]);
  const marks = { error: stdoutColors.red('✗'), warning: stdoutColors.yellow('!') };
  const unchecked = tasks.filter(({ verify }) => verify.length === 0).map(({ name }) => name);
  const blocks = [
    rows.length > 0 ? table([['STEP', 'TASK', 'NEEDS', 'TITLE'], ...rows]) : [],
    faults.map((fault) => `${marks[fault.severity]} ${describeFault(fault)}`),
    unchecked.length > 0 ? [`Without a verify: ${unchecked.join(', ')}`] : [],
    questions.length > 0 ? ['The planner asks:', ...questions.map((question) => `  ? ${question}`)] : [],
    await ending(plan, from),
  ];
  return blocks.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

async function ending({ tasks, faults, logs }: Plan, from: string | undefined): Promise<string[]> {
  if (tasks[0] === undefined) {
    const next =
      faults.length > 0 ? `See what the planner said: ${logs}` : 'Add your answers to the goal, and plan again';
    return ['No task was written.', `↳ ${next}`];
  }
  const folder = dirname(tasks[0].file);
  const shown = (path: string): string => quoteWord(shownPath(path, resolve(from ?? '.')).replace(/^-/, './-'));
  // Naming the folder would also queue whatever else is in it.
  const paths = (await readdir(folder)).length === tasks.length ? [folder] : tasks.map(({ file }) => file);
  const swarm = from === undefined ? 'swarm' : `swarm -C ${quoteWord(from)}`;
  return [
    `Wrote ${count(tasks.length, 'task')} to ${shown(folder)}. Nothing is queued yet.`,
    `↳ Read and edit them, then: ${swarm} run ${paths.map(shown).join(' ')}`,
  ];
}
