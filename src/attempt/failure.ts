import { messageOf, SwarmError } from '../error/swarm-error.js';
import { createRedactor, type Redact } from '../redact/redact.js';
import { oneLine } from '../report/markdown.js';
import { ServiceFailed } from '../sandbox/services/services.js';
import type { AttemptDetail, Ending } from '../task/attempt.js';
import type { SetupFailure } from '../worktree/set-up.js';
import { endedBy } from './endings.js';

export class WorktreeGone extends Error {
  override message = 'the worktree was deleted while the agent ran';
}

/** How an attempt ends when one of swarm's own steps throws. */
export function endingOf(error: unknown, redact: Redact = createRedactor()): Ending {
  const cause = oneLine(redact(messageOf(error)), 600);
  if (error instanceof WorktreeGone) return endedBy('crashed', cause);
  if (error instanceof ServiceFailed) return endedBy('setup_failed', cause);
  return endedBy(error instanceof SwarmError ? 'agent_unavailable' : 'setup_failed', cause);
}

export function setupFailed({ command, ending, output }: SetupFailure, detail: AttemptDetail): Ending {
  detail.errorTail = output;
  const fix = /read-only file system|EROFS/i.test(output)
    ? 'It wrote outside the sandbox: add that path to `sandbox.write` in swarm.yaml'
    : 'Correct `setup` in swarm.yaml';
  const cause = `set-up \`${oneLine(command, 200)}\` ${ending} on the base. ${fix}, and submit again, since settings are pinned`;
  return endedBy('setup_failed', cause);
}

/** Like a crash, it leaves nothing to build on or to judge again: the snapshot has plain files where the submodule was. */
export function submodulesEdited(paths: string[], detail: AttemptDetail): Ending {
  detail.finished = false;
  const what = `the agent added or changed files or commits in the submodule ${oneLine(paths.join(', '), 200)}`;
  const fix = 'Leave submodules as they are, and make such a change by a task in the submodule’s own repository';
  return endedBy('crashed', `${what}, which a commit here cannot hold. They are saved in the snapshot. ${fix}`);
}
