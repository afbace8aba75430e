import type { TreeEntry } from './compare.js';
import { git, withIndexOf } from './git.js';
import { commitTree } from './refs.js';
import type { Repository } from './repository.js';

/** A file to put in place: one that git has, new text, or none, which deletes it. */
export interface Replacement {
  path: string;
  content: TreeEntry | { mode: string; text: string } | undefined;
}

/** A commit like the given one, with some files replaced. No ref points to it. */
export function overlayCommit(repo: Repository, commit: string, replacements: Replacement[]): Promise<string> {
  return withIndexOf(repo, commit, async (place) => {
    const lines: string[] = [];
    for (const { path, content = { mode: '0', id: '0'.repeat(commit.length) } } of replacements) {
      const id =
        'id' in content ? content.id : await git(repo, ['hash-object', '-w', '--stdin'], { input: content.text });
      lines.push(`${content.mode} ${id}\t${path}\0`);
    }
    await git(place, ['update-index', '--replace', '-z', '--index-info'], { input: lines.join('') });
    return commitTree(repo, await git(place, ['write-tree']), [commit], 'Tests of one commit on the code of another');
  });
}
