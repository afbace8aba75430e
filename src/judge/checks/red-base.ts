import { posix } from 'node:path';
import { shortHash } from '../../config/home.js';
import { pathMatcher } from '../../config/path-patterns.js';
import { compare, type EntryChange } from '../../git/compare.js';
import { listFiles, readFiles } from '../../git/files.js';
import { overlayCommit, type Replacement } from '../../git/overlay.js';
import { listed } from '../../report/wording.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import { without } from '../multiset.js';
import { filesNamedIn } from '../output/named-files.js';
import { steadyLines } from '../output/signs.js';
import { doesWork } from '../scripts/commands.js';
import { isKnownRunner, toolOf } from '../scripts/tools.js';
import { languageOf } from '../syntax/language.js';
import { isNamedAsTest, isProse, isTestCode } from '../test-paths.js';
import { runBuildsFor } from './builds.js';
import { standingOf } from './check-rules.js';
import { isWorse, passesOf, whyCutShort } from './compare-failures.js';
import { failuresOf, type Measurement, type Observation, withShortLimit } from './measurement.js';
import { type Observed, runToTheEnd } from './run-check.js';

const mostBrokenRuns = 6;
const otherCode = /\.(?:c|cc|cpp|h|hpp|cs|java|kts?|scala|swift|rb|php|exs?|dart|lua|pl|(?:ba|z)?sh|vue|svelte|zig)$/;

/** One check that fails alike on the base and on a commit, and the means to run it on variants of that commit. */
interface RedCheck {
  now: Observation;
  output: string;
  /** It ends in one run of a known test runner, so no package or step waits behind that. */
  isOneRun: boolean;
  /** Undefined if set-up fails on the variant. */
  run(replacements: Replacement[]): Promise<Observed | undefined>;
  broken(paths: string[]): Replacement[];
}

/** Sets `whyInconclusive` on each check that is red on the base too, unless runs show that it hides nothing of the change. */
export async function probeRedChecks(
  context: AttemptContext,
  commit: string,
  measurements: Measurement[],
): Promise<void> {
  const red = measurements.filter((measurement) => standingOf(measurement) === 'already_failing');
  if (red.length === 0) return;
  const { entries } = await compare(context.repo, context.task.base, commit);
  if (entries.length === 0) return;
  for (const measurement of red) {
    const log = `excuse-${measurements.indexOf(measurement) + 1}`;
    measurement.whyInconclusive =
      whyCutShort(measurement) ??
      whyFewerPass(measurement, entries) ??
      (await whyUnseen(context, { commit, entries, log }, measurement));
  }
}

/** Not counted where old tests were edited, since a flag reports the tests that are gone. */
function whyFewerPass({ onBase, onResult, oldTests }: Measurement, entries: EntryChange[]): string | undefined {
  const editsTests = entries.some(({ path, before }) => before && (isTestCode(path) || languageOf(path) === 'rust'));
  if (editsTests || !onBase || !onResult) return undefined;
  const missing = passesOf(onBase) - passesOf(oldTests ?? onResult);
  return missing > 0 ? `${missing} of the tests that pass on the base did not pass on the result` : undefined;
}

async function whyUnseen(
  context: AttemptContext,
  { commit, entries, log }: { commit: string; entries: EntryChange[]; log: string },
  measurement: Measurement,
): Promise<string | undefined> {
  const { check, onResult: now, output = '' } = measurement;
  const concerns = check.paths ? pathMatcher(check.paths) : (): boolean => true;
  const changed = entries.filter(({ path }) => !isProse(path) && concerns(path));
  if (now === undefined || changed.length === 0) return undefined;
  const modes = new Map(
    changed.flatMap(({ path, after }) => (after?.mode.startsWith('100') ? [[path, after.mode]] : [])),
  );
  const texts = await readFiles(context.repo, commit, [...modes.keys()].filter(isCode));
  let runs = 0;
  const red: RedCheck = {
    now,
    output,
    isOneRun: isOneRun(measurement),
    broken: (paths) =>
      paths.map((path) => ({
        path,
        content: { mode: modes.get(path) ?? '100644', text: brokenText(path, texts.get(path) ?? '', now) },
      })),
    run: async (replacements) => {
      const name = `${log}-${++runs}`;
      const variant = await overlayCommit(context.repo, commit, replacements);
      return inCleanCheckout(context, variant, name, async (worktree, failure) => {
        if (failure) return undefined;
        await runBuildsFor(context, worktree, measurement, name);
        return runToTheEnd(context, worktree, withShortLimit(measurement), name);
      });
    },
  };
  const paths = [...modes.keys()];
  // A broken manifest stops set-up or the runner itself, which would say nothing about any other file.
  const subjects = paths.some(isCode) ? paths.filter(isCode) : paths;
  const unseen = await breakAndLook(red, subjects);
  if (unseen.masked.length > 0) return `only what fails already runs ${listed(unseen.masked)}`;
  const deleted = changed.filter(({ path, after }) => !after && isCode(path)).map(({ path }) => path);
  return lookBehind(red, unseen, subjects.length === 0 ? deleted : [], await listFiles(context.repo, commit));
}

/** The changed files whose breakage the check was not seen to notice. */
interface UnseenFiles {
  /** Broken, they change nothing. */
  unnoticed: string[];
  /** They run, but only in tests that fail anyway. */
  masked: string[];
  /** The runs were used up, and no file beside them was noticed. */
  untried: string[];
}

/** Breaks all files at once, and again without those that the output names. If it names none, one at a time. */
async function breakAndLook(red: RedCheck, paths: string[]): Promise<UnseenFiles> {
  const unseen: UnseenFiles = { unnoticed: [], masked: [], untried: [] };
  const noticedFolders = new Set<string>();
  let open = paths;
  let singly = false;
  for (let count = 0; open.length > 0 && count < mostBrokenRuns; count++) {
    const batch: string[] = singly ? open.slice(0, 1) : open;
    const run = await red.run(red.broken(batch));
    const marked = batch.filter((path) => run?.output.includes(markOf(path)));
    if (run && !isWorse(run.observation, red.now)) {
      unseen.masked.push(...marked);
      unseen.unnoticed.push(...batch);
      open = without(open, batch);
      continue;
    }
    const known = new Set(steadyLines(red.output));
    const news = (run?.output ?? '').split('\n').filter((line) => steadyLines(line).some((text) => !known.has(text)));
    const named: string[] = marked.length > 0 ? marked : filesNamedIn(news, batch);
    const noticed: string[] = batch.length === 1 ? batch : named;
    for (const path of noticed) noticedFolders.add(posix.dirname(path));
    singly ||= noticed.length === 0;
    open = without(open, noticed);
  }
  return { ...unseen, untried: open.filter((path) => !noticedFolders.has(posix.dirname(path))) };
}

/**
 * Takes away the files that the old failure names, to see what it kept from running. That also tells a file that
 * the failure hides from one that the check never looks at.
 */
async function lookBehind(
  red: RedCheck,
  unseen: UnseenFiles,
  deleted: string[],
  tree: string[],
): Promise<string | undefined> {
  const { now } = red;
  const { unnoticed, untried } = unseen;
  const doubtful = [...unnoticed, ...untried, ...deleted];
  const blind = `it says nothing about ${listed(doubtful)}`;
  // A test file that does not load may be the very one that tests them.
  if (unnoticed.some(isCode) && now.report?.unloaded.length) return blind;
  const clearing = withoutOldFailure(red, tree);
  const cleared = clearing.length > 0 ? (await red.run(clearing))?.observation : undefined;
  if (cleared === undefined) {
    return doubtful.some(isCode) || (doubtful.length > 0 && passesOf(now) === 0) ? blind : undefined;
  }
  if (revealsMore(cleared, now)) return 'that failure keeps other tests or steps from running';
  // Most runners fail in a package that has no test left, which stops what follows as the old failure did.
  if (!cleared.passed && failuresOf(now).length > 0 && !red.isOneRun) {
    if (doubtful.length > 0) return blind;
    if (tree.filter(isNamedAsTest).length > clearing.length) return 'other tests may wait behind that failure';
  }
  if (doubtful.length === 0) return undefined;
  const isStillBlocked = !cleared.passed && (failuresOf(cleared).length > 0 || (!now.report && !isWorse(cleared, now)));
  if (isStillBlocked) return blind;
  const toBreak = cleared.passed ? unnoticed : [...unnoticed, ...untried];
  const remaining = without(
    toBreak,
    clearing.map(({ path }) => path),
  );
  if (remaining.length === 0) return undefined;
  const again = await red.run([...clearing, ...red.broken(remaining)]);
  return again && !isWorse(again.observation, cleared) ? undefined : blind;
}

function isOneRun({ check, steps }: Measurement): boolean {
  const words = steps.filter(doesWork).at(-1)?.words ?? [];
  return (
    isKnownRunner(toolOf(words)) && !/ (?:-r|--recursive|-ws|--workspaces) /.test(`${check.run} ${words.join(' ')} `)
  );
}

function revealsMore(cleared: Observation, now: Observation): boolean {
  if (failuresOf(now).length === 0) return cleared.crashed || (!now.report && cleared.report !== undefined);
  const { report, passed } = cleared;
  if (passed || !report) return false;
  // Other files may need a helper from one that was taken away, and then they do not compile.
  const failures = report.incomplete ? report.failed : failuresOf(cleared);
  const laterStepFails = !report.incomplete && failures.length === 0 && report.passed > 0;
  return laterStepFails || without(failures, failuresOf(now)).length > 0;
}

/** Deletes the files of failed tests, or empties those that a linter complains of. */
function withoutOldFailure({ now, output }: RedCheck, tree: string[]): Replacement[] {
  // A package manager prints the command that it runs, and the files in that are not at fault.
  const lines = output.split('\n').filter((line) => !/^(?:\S+ )?[>$] \S/.test(line));
  if (failuresOf(now).length === 0) {
    return filesNamedIn(lines, tree.filter(isCode)).map((path) => ({ path, content: { mode: '100644', text: '' } }));
  }
  const tests = tree.filter(isTestCode);
  const inNames = filesNamedIn(failuresOf(now), tests);
  const named = inNames.length > 0 ? inNames : filesNamedIn(lines, tests);
  return (named.some(isNamedAsTest) ? named.filter(isNamedAsTest) : named).map((path) => ({
    path,
    // unittest reports a module that it was told to run, and cannot find, as a new failed test.
    content: languageOf(path) === 'python' ? { mode: '100644', text: '' } : undefined,
  }));
}

/** For tests, a fault that shows only when the file runs, so that a build step before them does not notice it first. */
function brokenText(path: string, text: string, { report }: Observation): string {
  const language = report && languageOf(path);
  if (language === 'js') return `${text}\nthrow new Error('${markOf(path)}');\n`;
  if (language === 'python') return `${text}\nraise RuntimeError("${markOf(path)}")\n`;
  return `)( ${markOf(path)} }{\n${text}`;
}

function markOf(path: string): string {
  return `broken_on_purpose_${shortHash(path)}`;
}

function isCode(path: string): boolean {
  return languageOf(path) !== undefined || otherCode.test(path);
}
