import { parse } from 'unbash';
import type { Check } from '../../config/settings.js';
import { runWithRerun } from '../../judge/checks/run-check.js';
import { mask } from '../../redact/spans.js';
import { oneLine } from '../../report/markdown.js';
import { inCleanCheckout } from '../../worktree/clean-checkout.js';
import type { AttemptContext } from '../../worktree/run-command.js';

/** Runs a planned check on the base, in a checkout of its own. Says what is wrong with it, or nothing if it fails as it should. */
export async function tryVerify(context: AttemptContext, check: Check, log: string): Promise<string | undefined> {
  // It would fail for that alone, today and after the work.
  if (check.run.includes(mask)) return 'has lost what looked like a secret, so it may never pass';
  const [syntax] = parse(check.run).errors ?? [];
  if (syntax) return `cannot start: it is no valid shell (${syntax.message})`;
  return inCleanCheckout(context, context.task.base, log, async (worktree, setupFailure) => {
    if (setupFailure) return 'was not tried, since set-up failed';
    const { runs, observation } = await runWithRerun(context, worktree, check, log, { isSettled: () => true });
    const { passed, exitCode, missingProgram, denial, report } = observation;
    if (passed) return 'already passes, so it cannot show that the task is done';
    if (exitCode === null) return `gives no result: it ${runs[0]?.ending}`;
    // A missing file or package script is no fault, since writing it may be the task.
    if (missingProgram) return `cannot start: ${missingProgram} was not found`;
    if (exitCode === 126) return 'cannot start: its program is not executable';
    return denial && !report ? `cannot start: it is refused something ("${oneLine(denial)}")` : undefined;
  });
}
