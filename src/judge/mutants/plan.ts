import { eachChangedLines } from '../../git/changed-lines.js';
import { readFiles } from '../../git/files.js';
import type { AttemptContext } from '../../worktree/attempt-context.js';
import type { ResultDiff } from '../checks/cross-checks.js';
import { languageOf } from '../syntax/language.js';
import { inSyntaxThread } from '../syntax/thread.js';
import type { Mutation } from './mutation.js';

/** Code that is no part of the product, or that a tool wrote. */
const notProduct =
  /^(?:docs?|scripts|tools)\/|(?:^|\/)(?:\.[^/]+|examples?|bench(?:es|marks?)?|vendor|third_party|node_modules|dist)\/|(?:^|\/)(?:setup\.py|noxfile\.py|build\.rs|\.[^/]+)$|\.(?:config|min|d|bench|stories)\.[cm]?[jt]sx?$|\.pb\.go$|_pb2\.py$/;

export interface MutantPlan {
  /** In the order to try them. Only the coarse one has several mutations. */
  mutants: Mutation[][];
  /** The files as the result has them. */
  texts: Map<string, string>;
}

/**
 * First the coarse mutant, in which every changed function throws. Then single throwing functions alternate with
 * fine mutations, so that a few runs try both.
 */
export async function planMutants({ repo, task }: AttemptContext, diff: ResultDiff): Promise<MutantPlan> {
  const regular = new Set(diff.entries.filter(({ after }) => after?.mode.startsWith('100')).map(({ path }) => path));
  const paths = diff.testChanges.byRole.source
    .map(({ path }) => path)
    .filter((path) => regular.has(path) && languageOf(path) && !notProduct.test(path));
  const texts = await readFiles(repo, diff.commit, paths);
  if (texts.size === 0) return { mutants: [], texts };

  const lines = new Map([...texts.keys()].map((path): [string, number[]] => [path, []]));
  await eachChangedLines(repo, task.base, diff.commit, ({ path, added }) => {
    for (const { number } of added) lines.get(path)?.push(number);
  });
  const found: Mutation[][] = [];
  for (const [path, text] of texts) {
    // A file that is not UTF-8 would be written back with other bytes.
    if (!text.includes('\uFFFD')) found.push(await inSyntaxThread('findMutations', path, text, lines.get(path) ?? []));
  }
  const throws = interleave(found.map((file) => file.filter(({ kind }) => kind === 'throw')));
  const fine = interleave(found.map((file) => spread(file.filter(({ kind }) => kind === 'fine'))));
  const single = interleave([throws.length > 1 ? throws : [], fine]).map((mutation) => [mutation]);
  return { mutants: throws.length > 0 ? [throws, ...single] : single, texts };
}

/** One of each function before a second of any. */
function spread(mutations: Mutation[]): Mutation[] {
  const groups = new Map<number | undefined, Mutation[]>();
  for (const each of mutations) groups.get(each.within)?.push(each) ?? groups.set(each.within, [each]);
  return interleave([...groups.values()]);
}

/** The first of each list, then the second of each, and so on. */
function interleave<T>(lists: T[][]): T[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}
