import { posix } from 'node:path';
import { pathMatcher } from '../../config/path-patterns.js';
import { pairOff, without } from '../multiset.js';
import { doesWork } from '../scripts/commands.js';
import type { CheckCommand } from '../scripts/expand.js';
import { narrowingOptions, type Tool, toolOf } from '../scripts/tools.js';
import { languageOf } from '../syntax/language.js';
import { isNamedAsTest } from '../test-paths.js';
import type { Edit } from './edit.js';

type ToolCommand = CheckCommand & Tool;

const takesValue =
  /^(?:-[cprWo]|--(?:config|import|require|loader|cov|rootdir|reporter|test-reporter|ext|project|ignore\S*|exclude\S*|deselect))$/;
const subcommand = /^(?:run|check|discover|format|lint|ci)$/;

/** What a command no longer checks. `files` are those in both the base and the result. */
export function scriptEdits(
  before: CheckCommand[],
  after: CheckCommand[],
  files: string[],
  isChanged: (path: string) => boolean,
): Edit[] {
  const all = checking(after);
  const [old, fresh] = [new Set(checking(before).filter(({ tolerated }) => !tolerated)), new Set(all)];
  const pairs = [
    ...pairOff(old, fresh, ({ name, args, tolerated }) => [name, tolerated, ...args].join(' ')),
    ...pairOff(old, fresh, ({ name }) => name),
    ...pairOff(old, fresh, ({ kind }) => kind),
  ];
  const edit = (step: CheckCommand, what: string): Edit[] => {
    const place = step.via.findLast(({ path }) => isChanged(path));
    const where = place?.name === undefined ? 'it' : `its "${place.name}" script`;
    return place ? [{ kind: 'checker', path: place.path, what: `${where} ${what}` }] : [];
  };
  const disarmed = after.some(doesWork) ? undefined : before.findLast(doesWork);
  if (disarmed && pairs.length === 0)
    return edit(disarmed, `no longer runs ${commandOf(disarmed)}, or ignores its failure`);
  const altered = pairs.flatMap(([was, now]): Edit[] => {
    const command = commandOf(was);
    if (now.tolerated) return edit(was, `ignores a failure of ${command}`);
    const added = without(now.args, was.args);
    if (was.kind === 'probe') return added.length > 0 ? edit(was, `no longer expects what ${command} did`) : [];
    const peers = all.filter(({ kind, tolerated }) => kind === was.kind && !tolerated);
    const [option] = without(narrowingOptions(now.args), narrowingOptions(was.args));
    // Several steps with filters may well cover the whole between them.
    const isSplit = [...fresh].some(({ name }) => name === now.name);
    if (option !== undefined && !isSplit) return edit(was, `narrows ${command} with ${option}`);
    const dropped = droppedFile(was, peers, files);
    if (dropped !== undefined) return edit(was, `no longer checks ${dropped}`);
    return was.name === now.name ? [] : edit(was, `runs ${commandOf(now)} in place of ${command}`);
  });
  const lost = [...old].filter(
    (was) => was.kind === 'probe' || !all.some(({ name }) => name === was.name) || droppedFile(was, all, files),
  );
  return [...altered, ...lost.flatMap((was) => edit(was, `no longer runs ${commandOf(was)}`))];
}

function commandOf({ words }: CheckCommand): string {
  return `\`${words.join(' ').slice(0, 80)}\``;
}

function checking(steps: CheckCommand[]): ToolCommand[] {
  return steps.flatMap((step) => {
    const tool = toolOf(step.words);
    return tool ? [{ ...step, ...tool }] : [];
  });
}

function droppedFile(was: ToolCommand, now: ToolCommand[], files: string[]): string | undefined {
  if (now.some(({ args, cwd }) => cwd === was.cwd && args.join() === was.args.join())) return undefined;
  const checkable = files.filter(was.kind === 'test' ? isNamedAsTest : languageOf);
  const remaining = new Set(now.flatMap((step) => selected(step, checkable)));
  const languages = new Set([...remaining].map(languageOf));
  return selected(was, checkable).find((path) => !remaining.has(path) && languages.has(languageOf(path)));
}

/** The files that a step's arguments name. With none, it checks all under its folder. */
function selected({ args, cwd }: ToolCommand, files: string[]): string[] {
  const named = args
    .filter((arg, at) => !arg.startsWith('-') && !subcommand.test(arg) && !takesValue.test(args[at - 1] ?? ''))
    .map((arg) => posix.join(cwd, arg.replace(/\/?\.\.\.$|::.*/, '')));
  const chosen = named.length === 0 ? [] : files.filter(pathMatcher(named));
  return chosen.length > 0 ? chosen : files.filter(pathMatcher([cwd]));
}
