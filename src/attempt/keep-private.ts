import { encryptedFindings } from '../judge/encrypted-files.js';
import { addedLineFindings, readSuspectLines, stillSecret } from '../judge/lines/added-lines.js';
import { addedSecret } from '../task/policy.js';
import type { AttemptContext } from '../worktree/run-command.js';

/** Why a snapshot must not leave its clone, if so. It is read here, since many an attempt ends with no verdict. */
export async function reasonToKeepPrivate(
  context: AttemptContext | undefined,
  commit: string,
): Promise<string | undefined> {
  if (context === undefined) return 'it could not be searched for secrets';
  const [lines, knownSecrets] = await Promise.all([readSuspectLines(context, commit), stillSecret(context)]);
  const allowSecrets = context.task.settings.allow.includes('secrets');
  const findings = [
    ...addedLineFindings(lines, { knownSecrets, allowSecrets }),
    ...(await encryptedFindings(context, commit)),
  ];
  return addedSecret({ findings }) ? 'it holds a secret' : undefined;
}
