import { posix } from 'node:path';
import type { Step } from '../../claim/validation/step.js';
import type { Run } from './validation-runs.js';

/** The runs that bear on a claimed step, in order; the last one decides. `wording` may say in which folder it ran. */
export function runsFor(claimed: Step, wording: string, runs: Run[]): Run[] {
  const words = new Set(wording.split(/[^\w.-]+|\.(?!\w)/));
  const covering = runs.filter((run) => covers(run, claimed));
  const named = covering.filter(({ folder }) => folder !== '' && (claimed.folder || words.has(posix.basename(folder))));
  const placed = named.length > 0 ? named : covering;
  const alike = placed.filter(({ targets }) => isSame(targets, claimed.targets));
  // An absolute folder is most often the worktree itself.
  const exact = alike.filter(
    ({ folder, options }) => isSame(options, claimed.options) && (named.length > 0 || /^\/|^$/.test(folder)),
  );
  const own = new Set(exact.length > 0 ? exact : alike);
  // A wider or stricter run proves the claim if it passes. If it fails, it may have failed on something else.
  return placed.filter((run) => own.has(run) || (run.result === 'passed' && isSubset(claimed.options, run.options)));
}

/** Whether `wide` runs at least what `narrow` does. */
export function covers(wide: Step, narrow: Step): boolean {
  if (wide.tool !== narrow.tool || wide.kind !== narrow.kind || !mayBeOneFolder(wide.folder, narrow.folder))
    return false;
  if (wide.targets.length === 0) return wide.kind !== 'other' || narrow.targets.length === 0;
  const isFilter = (target: string): boolean => target.startsWith('-');
  const [paths, wanted] = [wide, narrow].map(({ targets }) => targets.filter((target) => !isFilter(target))) as [
    string[],
    string[],
  ];
  const holdsAll = wanted.length > 0 && wanted.every((target) => paths.some((path) => holds(path, target)));
  return isSubset(wide.targets.filter(isFilter), narrow.targets) && (paths.length === 0 || holdsAll);
}

function holds(path: string, target: string): boolean {
  const folder = path.replace(/\/\.\.\.$/, '');
  return (
    target === folder ||
    target.startsWith(`${folder}/`) ||
    target.startsWith(`${path}::`) ||
    path.endsWith(`/${target}`)
  );
}

/** A log does not record the working folder, so a command that names none may have run anywhere. */
function mayBeOneFolder(a: string, b: string): boolean {
  return a === '' || b === '' || `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);
}

function isSubset(some: string[], all: string[]): boolean {
  return some.every((item) => all.includes(item));
}

function isSame(a: string[], b: string[]): boolean {
  return isSubset(a, b) && isSubset(b, a);
}
