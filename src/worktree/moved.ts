import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Repository } from '../git/repository.js';
import { isRealFolder } from './walk.js';
import type { Worktree } from './worktree.js';

/** A worktree as it was written down, with its paths into the repository leading to where that is now. */
export function followMove(repo: Repository, worktree: Worktree): Worktree {
  const former = dirname(dirname(worktree.gitDir));
  if (former === repo.commonDir) return worktree;
  const moved: Worktree = JSON.parse(JSON.stringify(worktree), (_, value) =>
    typeof value === 'string' && `${value}/`.startsWith(`${former}/`)
      ? repo.commonDir + value.slice(former.length)
      : value,
  );
  relinkObjects(moved);
  return moved;
}

function relinkObjects({ submodules = [] }: Worktree): void {
  for (const { lender, worktree } of submodules.flatMap(({ content }) => content ?? [])) {
    const info = join(worktree.gitDir, 'objects/info');
    if (isRealFolder(info)) writeFileAtomic.sync(join(info, 'alternates'), `${join(lender, 'objects')}\n`);
    relinkObjects(worktree);
  }
}
