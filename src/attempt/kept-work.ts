import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../git/repository.js';
import { oneLine } from '../report/markdown.js';
import type { Ending } from '../task/attempt.js';
import { asCandidate } from '../task/candidates.js';
import type { Finding } from '../task/finding.js';
import { currentAttempt, snapshotRef, type Task } from '../task/task.js';
import { keptFolder, listKept } from '../worktree/uncommittable.js';

const mostNamed = 3;

/** An attempt's findings, with one for the work that no commit can hold, which says where it is kept. */
export async function withKeptWork(repo: Repository, task: Task, { findings }: Ending): Promise<Finding[]> {
  const ref = snapshotRef(task, currentAttempt(task).number);
  const [copied, ignored] = [keptFolder(repo, ref), keptFolder(repo, `${ref}-ignored`)];
  const inCopies = await listKept(copied);
  const reported = findings.filter(
    ({ code, path }) =>
      code === 'claimed_unchanged' && path && [copied, ignored].some((at) => existsSync(join(at, path))),
  );
  const onlyIgnored = reported.map(({ path = '' }) => path).filter((path) => !existsSync(join(copied, path)));
  // An error if these files are all of the work, so that the next prompt explains the `no_change`.
  const severity = findings.some(({ code }) => code === 'no_change') ? 'error' : 'warning';
  const describe = (paths: string[], why: string, folder: string): Finding[] => {
    const more = paths.length > mostNamed ? ` and ${paths.length - mostNamed} more` : '';
    const names = oneLine(paths.slice(0, mostNamed).join(', '), 300) + more;
    const message = `not in the result, since ${why}: ${names}. Kept in ${folder}`;
    return paths.length === 0 ? [] : [{ code: 'uncommitted_work', severity, path: paths[0], message }];
  };
  const own = [
    ...describe(inCopies, 'what comes from `copy` is never committed', copied),
    ...describe(onlyIgnored, 'git ignores it', ignored),
  ];
  // The next attempt does not get these files, so its result lacks them too.
  const earlier = [
    ...(task.revises?.uncommitted ?? []),
    ...asCandidate(task).attempts.flatMap((attempt) => attempt.findings),
  ]
    .filter(({ code }) => code === 'uncommitted_work')
    .map((finding): Finding => ({ ...finding, severity: 'warning' }));
  const byPath = new Map([...earlier, ...own].map((finding) => [finding.path, finding]));
  return [...byPath.values(), ...findings.filter((finding) => !reported.includes(finding))];
}
