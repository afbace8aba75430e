import { tryGit } from '../git/git.js';
import { listed } from '../report/wording.js';
import type { Finding } from '../task/finding.js';
import type { AttemptContext } from '../worktree/attempt-context.js';
import { encryptedChanges } from '../worktree/encrypted.js';

const gitCryptHeader = '\0GITCRYPT\0';

/** No diff shows an edit to an encrypted file, so a person must read it. And a locked clone does not encrypt one. */
export async function encryptedFindings({ repo, task }: AttemptContext, commit: string): Promise<Finding[]> {
  const changed = await encryptedChanges(repo, task.base, commit);
  const [path, ...others] = changed.keys();
  if (path === undefined) return [];
  const message = `no diff shows what changed in ${listed([path, ...others])}, which git stores encrypted`;
  const findings: Finding[] = [{ code: 'unreviewed', severity: 'warning', path, message }];
  for (const [path, filter] of task.settings.allow.includes('secrets') ? [] : changed) {
    if (!filter.startsWith('git-crypt')) continue;
    const { stdout: stored } = await tryGit(repo, ['cat-file', 'blob', `${commit}:${path}`]);
    if (stored === '' || stored.startsWith(gitCryptHeader)) continue;
    const message = `${path} must be encrypted, but is stored in the clear. Run \`git-crypt unlock\` in the worker's clone`;
    findings.push({ code: 'secret_added', severity: 'error', path, message });
  }
  return findings;
}
