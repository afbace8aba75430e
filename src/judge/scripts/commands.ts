import { parseCommands, type SimpleCommand } from '../../shell/parse.js';
import { isKnownRunner, toolOf } from './tools.js';

/** One simple command of a script. */
export interface ScriptCommand {
  /** Without wrappers such as `env` and `npx`. */
  words: string[];
  /** Its failure does not fail the script. */
  tolerated: boolean;
}

const wrapper = /^(?:time|exec|env|cross-env|npx|bunx|\w+=.*)$/s;
const preparing = /^(?:cd|export|(?:un)?set|source|\.|echo|printf|true|:|exit|mkdir|rm)$/;
const alwaysPasses = /^(?:true|:|echo|printf|exit 0)(?: |$)/;

/** The commands that a shell script runs. With `stops`, a failure on any line ends it, as under `set -e`. */
export function commandsOf(script: string, stops: boolean): ScriptCommand[] {
  const all = parseCommands(script.replaceAll('\r', ''));
  const exit = all.findIndex((each) => lineOf(each) === 'exit 0' && each.within.length === 0 && each.before !== '||');
  const reached = exit === -1 ? all : all.slice(0, exit + 1);
  const keepsStatus = /\$\?|PIPESTATUS/.test(script);
  let strict = stops || /^#!.* -\w*e/.test(script);
  return reached.flatMap((command, at): ScriptCommand[] => {
    const words = command.words.length > 0 ? command.words : (command.substitutions.at(-1)?.words ?? []);
    if (words[0] === 'set')
      strict = /^set (?:.* )?-(?:\w*e|o errexit)/.test(lineOf(command)) || (strict && !words.includes('+e'));
    let end = at;
    while (reached[end]?.next === '&&') end++;
    const [last, following] = [reached[end], reached[end + 1]];
    const forgiven = last?.next === '||' && alwaysPasses.test(lineOf(following)) && following?.next !== '&&';
    const bypassed = command.before === '||' && alwaysPasses.test(lineOf(reached[at - 1]));
    const overtaken = following !== undefined && last?.next === ';' && !strict;
    const piped = command.background || (command.next === '|' && !script.includes('pipefail'));
    const isTested = keepsStatus || command.within.includes('condition');
    const program = words.findIndex((word) => !wrapper.test(word));
    const tolerated = forgiven || bypassed || ((overtaken || piped) && !isTested);
    return program === -1 ? [] : [{ words: words.slice(program), tolerated }];
  });
}

/** Whether a command does more than prepare for another, or print. */
export function doesWork({ words, tolerated }: ScriptCommand): boolean {
  return !tolerated && !preparing.test(words[0] ?? '');
}

/**
 * Whether a command's exit code is a test runner's own, or that of a probe of the runner's output. Then it outranks
 * failures in the output, which may be those of a first try, or of a project that a test made.
 */
export function keepsRunnersExitCode(steps: ScriptCommand[]): boolean {
  const runsTests = ({ words }: ScriptCommand): boolean => isKnownRunner(toolOf(words));
  const later = steps.slice(steps.findLastIndex(runsTests) + 1);
  const deciding = [...steps.filter(runsTests), ...later.filter(({ words }) => toolOf(words)?.kind === 'probe')];
  return deciding.some(({ tolerated }) => !tolerated);
}

/** Whether a command passes whatever its tools find, as `mypy . | tail` does. */
export function dropsEveryExitCode(steps: ScriptCommand[]): boolean {
  const checking = steps.filter(({ words }) => toolOf(words) !== undefined);
  const hasTool = checking.some(({ words }) => toolOf(words)?.kind !== 'probe');
  return hasTool && checking.every(({ tolerated }) => tolerated);
}

function lineOf(command: SimpleCommand | undefined): string {
  return command?.words.join(' ') ?? '';
}
