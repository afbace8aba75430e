import { LRUCache } from 'lru-cache';
import { type GitOptions, type GitPlace, git } from './git.js';

const answers = new LRUCache<string, string>({
  max: 64,
  maxSize: 2_000_000,
  sizeCalculation: (answer, question) => answer.length + question.length,
});

/** As `git`, for a command that reads only `objects`. If all are full ids, its output cannot change, and is cached. */
export async function cachedGit(
  place: GitPlace,
  objects: string[],
  args: string[],
  options?: GitOptions,
): Promise<string> {
  if (!objects.every((name) => /^[\da-f]{40,64}\b/.test(name))) return git(place, args, options);
  const question = JSON.stringify([place.cwd, args, options]);
  const answer = answers.get(question) ?? (await git(place, args, options));
  answers.set(question, answer);
  return answer;
}
