import { segmentsOf } from '../shell/segments.js';

/** A program that a command line runs for its own sake. */
export interface Step {
  /** Its words, without variables and redirections. */
  run: string;
  /** Empty where the line does not say. */
  folder: string;
  variables: string;
  /** The line cannot exit 0 unless this step did. */
  counts: boolean;
}

const variable = /^(?:\w+=|env$|time$)/;
const preparation = /^(?:cd|set|export|source|\.|echo|printf|sleep|cat|sed|cp|mv|rm|mkdir|touch|chmod|git) /;

/** What prepares a step, or filters its output, is left out, unless the line does nothing else. */
export function stepsOf(command: string): Step[] {
  const segments = segmentsOf(command);
  const passesOn = /\bset -\w*o pipefail/.test(command) ? ['&&', '|'] : ['&&'];
  const lastBreak = segments.findLastIndex(({ next }, at) => at < segments.length - 1 && !passesOn.includes(next));
  let folder = '';
  const steps = segments.flatMap(({ words, next }, at) => {
    if (words[0] === 'cd') folder = words[1]?.replace(/^\.\/|\/$/g, '') ?? '';
    const before = segments[at - 1]?.next;
    const program = Math.max(
      0,
      words.findIndex((word) => !variable.test(word)),
    );
    const [variables, run] = [words.slice(0, program).join(' '), words.slice(program).join(' ')];
    return before === '|'
      ? []
      : [{ run, folder, variables, counts: at > lastBreak && before !== '||' && next !== '&' }];
  });
  const main = steps.filter(({ run }) => !preparation.test(run));
  return main.length > 0 ? main : steps;
}

/** The tests of `api` say nothing about those of `web`. */
export function isSameStep(a: Step, b: Step): boolean {
  const agree = (one: string, other: string): boolean =>
    one === '' || other === '' || `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`);
  return a.run === b.run && agree(a.folder, b.folder) && agree(a.variables, b.variables);
}
