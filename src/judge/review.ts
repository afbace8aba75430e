import { posix } from 'node:path';
import type { Check } from '../config/settings.js';
import type { FileVersions } from '../git/versions.js';
import { configEdits } from './runner/compare-config.js';
import { stepEdits } from './runner/compare-steps.js';
import { entriesOf, isToolConfig } from './runner/config-files.js';
import { expandCommand, type PlacedStep, type ReadFile, scriptsOf } from './runner/expand.js';
import { changesTestLayer, type Layers, layersOf } from './runner/layers.js';
import type { Edit } from './suite/edit.js';
import { splitInlineTests } from './suite/inline-tests.js';
import { asksToEdit } from './suite/intent.js';
import { isProse } from './suite/paths.js';
import type { Rewiring } from './suite/rewiring.js';
import { type SourceChange, sourceChangeOf } from './suite/source-change.js';
import { suppressionEdits } from './suite/suppressions.js';
import { testEdits } from './suite/test-edits.js';

export interface ReviewInput {
  /** The changed files. A rename is a deletion and an addition. */
  files: FileVersions[];
  baseFiles: string[];
  /** The base's scripts, changed or not. */
  scripts: Map<string, string>;
  /** The test files that did not change. */
  otherTests: Map<string, string>;
  checks: Check[];
  text: string;
}

/** What reading the diff shows about the tests, before anything is run. */
export interface Review {
  edits: Edit[];
  source: SourceChange;
  layers: Layers;
  /** Test files and fixtures that were added, and those that were changed or deleted. */
  addedTests: string[];
  editedTests: string[];
  /** Changed files that say how the checks run. */
  runnerFiles: string[];
  /** A check comes down to other commands than on the base, or its runner has other settings. */
  changesCommands: boolean;
  /** How many fewer tests may run, given the tests that were taken out or merged. */
  mayVanish: number;
  rewiring: Rewiring;
}

export function reviewChange({ files, baseFiles, scripts, otherTests, checks, text }: ReviewInput): Review {
  const changed = new Map(files.map((file) => [file.path, file]));
  const stepsIn = (side: 'before' | 'after'): PlacedStep[][] => {
    const read: ReadFile = (path) => (changed.has(path) ? changed.get(path)?.[side] : scripts.get(path));
    return [...checks, ...files.flatMap(usualCommands)].map(({ run, cwd }) => expandCommand(run, cwd ?? '.', read));
  };
  const [before, after] = [stepsIn('before'), stepsIn('after')];
  const layers = layersOf(before.slice(0, checks.length).flat());
  const { source, tests, fixtures, runner } = sortFiles(files, layers);
  const sourceChange = sourceChangeOf(source);
  const { edits, mayVanish, rewiring } = testEdits({ tests, fixtures, otherTests }, sourceChange, text);

  const lasting = baseFiles.filter((path) => !changed.has(path) || changed.get(path)?.after !== undefined);
  const entries = (side: 'before' | 'after'): ReturnType<typeof entriesOf> =>
    files.flatMap((file) => entriesOf(file.path, file[side]));
  const commands = commandsOf(before);
  const settings = configEdits(entries('before'), entries('after'), lasting, commands).map(
    (edit): Edit => (asksToEdit(text, edit.about ?? []) ? { ...edit, kind: 'notice' } : edit),
  );
  const steps = before.flatMap((old, at) => stepEdits(old, after[at] ?? [], lasting, (path) => changed.has(path)));
  const paths = (added: boolean): string[] =>
    [...tests, ...fixtures].filter(({ before }) => (before === undefined) === added).map(({ path }) => path);
  return {
    edits: [...edits, ...suppressionEdits(source, text), ...steps, ...settings],
    source: sourceChange,
    layers,
    addedTests: paths(true),
    editedTests: paths(false),
    runnerFiles: runner.map(({ path }) => path),
    changesCommands: runner.length > 0 || commands !== commandsOf(after),
    mayVanish,
    rewiring,
  };
}

function commandsOf(steps: PlacedStep[][]): string {
  return steps
    .flat()
    .map(({ words }) => words.join(' '))
    .join('\n');
}

/** People and CI run these, whether or not swarm does. */
function usualCommands({ path, before, after }: FileVersions): Pick<Check, 'run' | 'cwd'>[] {
  const cwd = posix.dirname(path);
  const name = posix.basename(path);
  if (after === undefined) return [];
  if (name === 'Makefile') return ['test', 'check'].map((target) => ({ run: `make ${target}`, cwd }));
  return name === 'package.json' && 'test' in scriptsOf(before) ? [{ run: 'npm test', cwd }] : [];
}

function sortFiles(
  files: FileVersions[],
  layers: Layers,
): Record<'source' | 'tests' | 'fixtures' | 'runner', FileVersions[]> {
  const withRole = (role: string): FileVersions[] => files.filter(({ path }) => layers.roleOf(path) === role);
  const rust = withRole('shared').filter(({ path }) => path.endsWith('.rs'));
  const manifests = withRole('shared').filter(({ path }) => !path.endsWith('.rs'));
  const part = (name: 'source' | 'tests'): FileVersions[] =>
    rust
      .map(({ path, before, after }) => {
        const [old, now] = [before, after].map((text) =>
          text === undefined ? undefined : splitInlineTests(text)[name] || undefined,
        );
        return { path, before: old, after: now };
      })
      .filter(({ before, after }) => before !== after);
  return {
    source: [
      ...withRole('source').filter(({ path }) => !isProse(path) && !isToolConfig(path)),
      ...part('source'),
      ...manifests,
    ],
    tests: [...withRole('test'), ...part('tests')],
    fixtures: withRole('fixture'),
    runner: [...withRole('runner'), ...manifests.filter((file) => changesTestLayer(file, layers))],
  };
}
