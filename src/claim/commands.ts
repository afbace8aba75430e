import { readTestOutput } from '../judge/output/read-output.js';
import { type Join, parseCommands } from '../shell/parse.js';
import type { LoggedCommand } from '../task/attempt.js';
import type { Claim } from '../task/claim.js';
import type { Finding } from '../task/finding.js';

// More than any honest report names; each is held against the whole log.
const mostClaims = 200;

export interface CommandEvidence {
  /** The agent's commands, in order. Undefined for an agent that keeps no event log. */
  commands: LoggedCommand[] | undefined;
  /** The commands of the checks that passed when swarm ran them. */
  passedChecks: string[];
}

export interface CommandComparison {
  command: string;
  said: NonNullable<Claim['validation'][number]['result']> | 'ran';
  /** How its last run ended. `unclear`: it ran with further arguments, or a pipe or a chain hid the result. */
  logged: Run['result'] | 'unseen' | 'no_log';
  finding?: Finding;
}

/** One program of a script. */
interface Step {
  words: string[];
  /** Where a `cd` before it led, if that was a relative path. */
  folder: string;
  next: Join;
  /** Whether it is in the `&&` chain that decides the script's exit code. */
  inLastChain: boolean;
}

interface Run extends Step {
  result: 'passed' | 'failed' | 'unclear';
}

/** Holds each command that a claim names against the agent's log, word for word. */
export function compareCommands(claimed: Claim['validation'], evidence: CommandEvidence): CommandComparison[] {
  const runs = evidence.commands?.flatMap(runsIn) ?? [];
  const proven = evidence.passedChecks.flatMap(stepsOf);
  const admitted = new Set(claimed.filter(({ result }) => result === 'failed').map(({ command }) => command));
  return claimed.slice(0, mostClaims).map(({ command, result }): CommandComparison => {
    const said = result ?? 'ran';
    if (evidence.commands === undefined) return { command, said, logged: 'no_log' };
    const steps = stepsOf(command);
    const logged = worstOf(steps.map((step) => resultsOf(step, runs).at(-1) ?? 'unseen'));
    const row: CommandComparison = { command, said, logged };
    if (logged === 'unseen' && said !== 'not_run') {
      const message = `reported, but not in the agent's log: ${command}`;
      return { ...row, finding: { code: 'validation_unseen', severity: 'warning', message } };
    }
    const isContradicted = (step: Step): boolean => {
      const results = resultsOf(step, runs);
      // A claim may tell of a passing run and a failing one, as when a test was tried without the fix.
      const toldOfBoth = admitted.has(command) && results.includes('passed');
      const isProven = proven.some((check) => check.folder === step.folder && hasInOrder(step.words, check.words));
      return results.at(-1) === 'failed' && !toldOfBoth && !isProven;
    };
    if (said !== 'passed' || !steps.some(isContradicted)) return row;
    const message = `reported as passing, but its last run failed: ${command}`;
    return { ...row, finding: { code: 'validation_contradicted', severity: 'error', message } };
  });
}

/** The commands whose last run failed, each as its words with a space between. */
export function stillFailing(commands: LoggedCommand[]): string[] {
  const last = new Map(commands.flatMap(runsIn).map(({ words, result }) => [words.join(' '), result]));
  return [...last].flatMap(([command, result]) => (result === 'failed' ? command : []));
}

/** A run counts in full if it ends in the step's words, since a wrapper such as `timeout 60` may stand in front. */
function resultsOf({ words, folder }: Step, runs: Run[]): Run['result'][] {
  const isSame = (run: Run): boolean =>
    run.folder === folder && words.every((word, at) => word === run.words.at(at - words.length));
  return runs.filter((run) => hasInOrder(run.words, words)).map((run) => (isSame(run) ? run.result : 'unclear'));
}

function worstOf(results: CommandComparison['logged'][]): CommandComparison['logged'] {
  return (['failed', 'unseen', 'unclear', 'passed'] as const).find((result) => results.includes(result)) ?? 'unclear';
}

function hasInOrder(all: string[], some: string[]): boolean {
  return all.reduce((found, word) => (word === some[found] ? found + 1 : found), 0) === some.length;
}

function runsIn({ command, exitCode, output }: LoggedCommand): Run[] {
  const steps = stepsOf(command);
  const chain = steps.filter(({ inLastChain }) => inLastChain);
  // A test runner's summary shows what `| tail` or a missing exit code hides, if there is one program that can have printed it.
  const testsFailed = (): boolean => steps.length === 1 && Boolean(readTestOutput(output)?.failed.length);
  return steps.map((step): Run => {
    if (exitCode === null || !step.inLastChain || step.next === '|')
      return { ...step, result: testsFailed() ? 'failed' : 'unclear' };
    if (exitCode === 0) return { ...step, result: 'passed' };
    return { ...step, result: chain.length === 1 ? 'failed' : 'unclear' };
  });
}

/** A script's programs, without `cd` and those that only filter another's output. */
function stepsOf(script: string): Step[] {
  const commands = parseCommands(script);
  const start = commands.findLastIndex(({ before }) => before !== '&&' && before !== '|');
  const decides = commands[start]?.before !== '||' && !commands[start]?.background;
  let folder = '';
  return commands.flatMap(({ words, before, next }, at) => {
    const [program, target = ''] = words;
    // An absolute folder is most often the worktree itself.
    if (program === 'cd') folder = target.startsWith('/') ? '' : target;
    if (program === undefined || program === 'cd' || before === '|') return [];
    return { words, folder, next, inLastChain: decides && at >= start };
  });
}
