import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { shortHash } from '../config/home.js';
import { copyFolder, removeFolder } from '../process/folders.js';
import { runScript } from '../process/launch.js';
import { downloadsIn, layeredFolders } from './layers.js';
import { readMounts } from './mount-table.js';
import { scratchRoot, setUpLayerOf } from './scratch.js';

const weekMs = 7 * 24 * 3_600_000;

/** Where a set-up's downloads are kept for the next ones with this key. It is filled once a week, and never changed. */
export function warmLayer(key: string): string {
  return join(scratchRoot(), 'warm', shortHash(`${key} ${Math.floor(Date.now() / weekMs)}`));
}

/** Keeps the downloads of a worktree's set-up. Only one that ran no agent's code may be kept: other tasks run them. */
export async function keepWarm(worktree: string, warm: string): Promise<void> {
  const layer = setUpLayerOf(worktree);
  const parts = ['downloads', ...downloadsIn(layeredFolders(readMounts()))].filter((it) => existsSync(join(layer, it)));
  if (parts.length === 0 || existsSync(warm)) return;
  await mkdir(dirname(warm), { recursive: true });
  const draft = await mkdtemp(`${warm}-`);
  try {
    for (const part of parts) {
      await mkdir(dirname(join(draft, part)), { recursive: true });
      // Nothing writes to a lower layer, so hard links are safe. The plain `downloads` folder is written in place.
      if (part === 'downloads') await copyFolder(join(layer, part), join(draft, part));
      else await runScript('command -p cp -al "$1" "$2"', join(layer, part), join(draft, part));
    }
    await rename(draft, warm);
  } catch {
    await removeFolder(draft); // Another task was first, or the disk is full. The next set-up only takes longer.
  }
  for (const name of await readdir(dirname(warm))) {
    const old = join(dirname(warm), name);
    const stats = await stat(old).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > 2 * weekMs) await removeFolder(old);
  }
}
