import { agentSecrets } from '../agents/agents.js';
import type { Repository } from '../git/repository.js';
import { pickVariables } from '../process/environment.js';
import { secretsGiven, secretValues } from '../redact/known-secrets.js';
import { createRedactor } from '../redact/redact.js';
import { secretsInEnvFiles } from '../sandbox/logins.js';
import { checkoutFor } from '../task/origin.js';
import { currentAttempt, type Task } from '../task/task.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { findCopies, secretsInCopies } from '../worktree/copy.js';
import { encryptedChanges, readEncrypted } from '../worktree/encrypted.js';
import { logsFolder } from '../worktree/places.js';

/** Gathers what an attempt's commands need, above all the secrets that their output must not show. */
export async function openContext(
  repo: Repository,
  task: AttemptContext['task'],
  attempt: Pick<AttemptContext, 'mark' | 'logs' | 'signal' | 'attempt'>,
): Promise<AttemptContext> {
  const spentMs = { setup: 0, agent: 0, checks: 0, review: 0 };
  return { repo, task, spentMs, ...(await readCopiesAndSecrets(repo, task)), ...attempt };
}

/** The files and secrets that a task is given. */
export async function readCopiesAndSecrets(
  repo: Repository,
  task: AttemptContext['task'],
): Promise<Pick<AttemptContext, 'checkout' | 'copies' | 'secrets' | 'redact'>> {
  const checkout = checkoutFor(repo, task.origin);
  const copies = await findCopies(checkout, task.settings.copy);
  const given = Object.entries(pickVariables(task.settings.env)).map(([name, value]) => `${name}=${value}`);
  const inFiles = [...(await secretsInCopies(checkout, copies)), ...(await secretsInEnvFiles(checkout))];
  const decrypted = (await readEncrypted(repo, task.base))?.secrets ?? [];
  const secrets = [...given.flatMap(secretsGiven), ...inFiles, ...decrypted, ...(await agentSecrets(task.settings))];
  const redact = createRedactor([...secretValues(process.env), ...secrets]);
  return { checkout, copies, secrets, redact };
}

/** From now on, also hides what a commit has added to encrypted files. */
export async function hideNewPlainText(context: AttemptContext, commit: string): Promise<void> {
  const { repo, task, redact } = context;
  if ((await encryptedChanges(repo, task.base, commit)).size === 0) return;
  const hide = createRedactor((await readEncrypted(repo, commit))?.secrets);
  context.redact = (text): string => hide(redact(text));
}

/** The context of a task's running attempt. */
export function contextOf(repo: Repository, task: Task, signal: AbortSignal): Promise<AttemptContext> {
  const { number, mark } = currentAttempt(task);
  return openContext(repo, task, { attempt: number, mark, logs: logsFolder(repo, task.id, number), signal });
}
