import { expect, vi } from 'vitest';
import { fileAt } from '../../src/worktree/byte-path.js';
import { stampOf } from '../../src/worktree/inventory.js';
import { scan } from '../../src/worktree/scan.js';
import { walk } from '../../src/worktree/walk.js';
import { test } from './yard.js';

test('a scan gives the stamps that Node gives, with find or without, and runs no find of the worktree', async ({
  site,
  yard,
}) => {
  yard.sh(
    site.repo,
    `mkdir -p 'a b/.git' skip/in skipped; touch skip/in/x $'new\\nline' $'\\xff' ' 1 2' 'a b/.git/x'; mkfifo pipe
    ln -s skip link; chmod 4711 a.txt; printf '#!/bin/sh\\n' > find; chmod +x find`,
  );
  const walked = new Map();
  await walk(site.repo, (path) => walked.set(path, stampOf(fileAt(site.repo, path))) && path !== 'skip');
  const scanned = async () => {
    const found = new Map();
    await scan(site.repo, (path, stamp) => found.set(path, stamp) && path !== 'skip');
    return found;
  };
  vi.stubEnv('PATH', `.:${process.env.PATH}`);
  expect(await scanned()).toEqual(walked);
  site.program('find', 'exit 1');
  vi.stubEnv('PATH', `${process.env.PATH}:`);
  expect(await scanned()).toEqual(walked);
});
