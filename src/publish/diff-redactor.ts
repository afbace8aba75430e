import { readCopiesAndSecrets } from '../attempt/context.js';
import type { Repository } from '../git/repository.js';
import { secretValues } from '../redact/known-secrets.js';
import type { Redact } from '../redact/redact.js';
import { createPatchRedactor } from '../redact/redact-patch.js';
import type { Task } from '../task/task.js';

/** Also hides the secrets that the task was given, which no pattern would recognise. */
export async function diffRedactor(repo: Repository, task: Task): Promise<Redact> {
  const { secrets } = await readCopiesAndSecrets(repo, task);
  return createPatchRedactor([...secretValues(process.env), ...secrets]);
}
