import { testsPassOn } from '../judge/checks/cross-checks.js';
import type { TaskStore } from '../store/task-store.js';
import type { AttemptDetail, Ending, RivalTest } from '../task/attempt.js';
import { contendersOf } from '../task/best-candidate.js';
import { currentAttempt, type Task } from '../task/task.js';
import type { AttemptContext } from '../worktree/attempt-context.js';

/** Runs a verified candidate's new tests on the code of each one that was verified before it, and theirs on its code. */
export async function runRivalTests(
  context: AttemptContext,
  store: TaskStore,
  task: Task,
  { outcome, snapshot }: Ending,
  { checks }: AttemptDetail,
): Promise<RivalTest[] | undefined> {
  const { number, candidate } = currentAttempt(task);
  if (!candidate || outcome !== 'verified' || !snapshot) return undefined;
  const own = { number, commit: snapshot.commit, checks };
  const results: RivalTest[] = [];
  for (const other of contendersOf(task)) {
    if (!other.snapshot) continue;
    const { checks = [] } = (await store.detail(task.id, other.number)) ?? {};
    const rival = { number: other.number, commit: other.snapshot.commit, checks };
    for (const [tests, code] of [
      [own, rival],
      [rival, own],
    ] as const) {
      const passed = await testsPassOn(context, tests, code.commit, `tests-of-${tests.number}-on-${code.number}`);
      if (passed !== undefined) results.push({ testsOf: tests.number, codeOf: code.number, passed });
    }
  }
  return results;
}
