import { parseCommands, type SimpleCommand } from '../../shell/parse.js';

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
    const isTested = keepsStatus || command.within.some(({ kind }) => kind === 'condition');
    const program = words.findIndex((word) => !wrapper.test(word));
    const tolerated = forgiven || bypassed || ((overtaken || piped) && !isTested);
    return program === -1 ? [] : [{ words: words.slice(program), tolerated }];
  });
}

/** Whether a command does more than prepare for another, or print. */
export function doesWork({ words, tolerated }: ScriptCommand): boolean {
  return !tolerated && !preparing.test(words[0] ?? '');
}

function lineOf(command: SimpleCommand | undefined): string {
  return command?.words.join(' ') ?? '';
}
