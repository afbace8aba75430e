import { posix } from 'node:path';
import { pathMatcher } from '../../config/path-patterns.js';
import { languageOf } from '../code/language.js';
import { pairOff, without } from '../multiset.js';
import type { Edit } from '../suite/edit.js';
import { isNamedAsTest } from '../suite/paths.js';
import type { PlacedStep } from './expand.js';
import { doesWork } from './steps.js';
import { narrowingOptions, type Tool, toolOf } from './tools.js';

type Checking = PlacedStep & Tool;

const takesValue =
  /^(?:-[cprWo]|--(?:config|import|require|loader|cov|rootdir|reporter|test-reporter|ext|project|ignore\S*|exclude\S*|deselect))$/;
const subcommand = /^(?:run|check|discover|format|lint|ci)$/;

/** What a command no longer checks. `files` are those in both the base and the result. */
export function stepEdits(
  before: PlacedStep[],
  after: PlacedStep[],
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
  const edit = (step: PlacedStep, kind: Edit['kind'], what: string, values?: string[]): Edit[] => {
    const place = step.via.findLast(({ path }) => isChanged(path));
    const where = place?.name === undefined ? 'it' : `its "${place.name}" script`;
    return place ? [{ kind, path: place.path, what: `${where} ${what}`, values }] : [];
  };
  const disarmed = after.some(doesWork) ? undefined : before.findLast(doesWork);
  if (disarmed && pairs.length === 0)
    return edit(disarmed, 'weakened', `no longer runs ${commandOf(disarmed)}, or ignores its failure`);
  const altered = pairs.flatMap(([was, now]): Edit[] => {
    const command = commandOf(was);
    if (now.tolerated) return edit(was, 'weakened', `ignores a failure of ${command}`);
    const added = without(now.args, was.args);
    if (was.kind === 'probe')
      return added.length > 0 ? edit(was, 'expected', `no longer expects what ${command} did`, added) : [];
    const peers = all.filter(({ kind, tolerated }) => kind === was.kind && !tolerated);
    const [option] = without(narrowingOptions(now.args), narrowingOptions(was.args));
    // Several steps with filters may well cover the whole between them.
    const isSplit = [...fresh].some(({ name }) => name === now.name);
    if (option !== undefined && !isSplit) return edit(was, 'weakened', `narrows ${command} with ${option}`);
    const dropped = droppedFile(was, peers, files);
    if (dropped !== undefined) return edit(was, 'weakened', `no longer checks ${dropped}`);
    return was.name === now.name ? [] : edit(was, 'notice', `runs ${commandOf(now)} in place of ${command}`);
  });
  const lost = [...old].filter(
    (was) => was.kind === 'probe' || !all.some(({ name }) => name === was.name) || droppedFile(was, all, files),
  );
  return [...altered, ...lost.flatMap((was) => edit(was, 'weakened', `no longer runs ${commandOf(was)}`))];
}

function commandOf({ words }: PlacedStep): string {
  return `\`${words.join(' ').slice(0, 80)}\``;
}

function checking(steps: PlacedStep[]): Checking[] {
  return steps.flatMap((step) => {
    const tool = toolOf(step.words);
    return tool ? [{ ...step, ...tool }] : [];
  });
}

function droppedFile(was: Checking, now: Checking[], files: string[]): string | undefined {
  if (now.some(({ args, cwd }) => cwd === was.cwd && args.join() === was.args.join())) return undefined;
  const checkable = files.filter((path) =>
    was.kind === 'test' ? isNamedAsTest(path) : languageOf(path) !== undefined,
  );
  const remaining = new Set(now.flatMap((step) => selected(step, checkable)));
  const languages = new Set([...remaining].map(languageOf));
  return selected(was, checkable).find((path) => !remaining.has(path) && languages.has(languageOf(path)));
}

/** The files that a step's arguments name. With none, it checks all under its folder. */
function selected({ args, cwd }: Checking, files: string[]): string[] {
  const named = args
    .filter((arg, at) => !arg.startsWith('-') && !subcommand.test(arg) && !takesValue.test(args[at - 1] ?? ''))
    .map((arg) => posix.join(cwd, arg.replace(/\/?\.\.\.$|::.*/, '')));
  const chosen = named.length === 0 ? [] : files.filter(pathMatcher(named));
  return chosen.length > 0 ? chosen : files.filter(pathMatcher([cwd]));
}
