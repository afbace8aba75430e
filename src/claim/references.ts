import { expandBraces, globSearch } from './globs.js';
import { type Mention, mentionsOf, type Topic } from './mentions.js';
import { parentOf } from './path-set.js';
import { type Referent, resolve } from './resolve.js';
import type { TreeIndex } from './tree-index.js';

export interface Reference extends Mention {
  referent: Referent;
}

// Ten times the largest honest report; braces could otherwise turn a megabyte into millions of names.
const mostReferences = 100_000;

/** Every path that the section mentions, resolved against the tree. */
export function referencesOf(section: string, index: TreeIndex): Reference[] {
  const search = globSearch(index);
  const references: Reference[] = [];
  const lastFolders = new Map<Topic, string>();
  const packageFolders = new Set<string>();
  for (const mention of mentionsOf(section, index)) {
    if (mention.stance === 'passing') continue;
    const expands = references.length < mostReferences && index.files.endingWith(mention.name).length === 0;
    for (const name of expands ? expandBraces(mention.name) : [mention.name]) {
      const sibling = lastFolders.get(mention.topic);
      const referent = resolve(name, { index, search, folder: mention.folder, nearby: sibling ? [sibling] : [] });
      references.push({ ...mention, name, referent });
      if (referent.kind !== 'file' && referent.kind !== 'folder') continue;
      lastFolders.set(mention.topic, `${referent.kind === 'file' ? parentOf(referent.path) : referent.path}/`);
      if (name.includes('/') && referent.path.endsWith(`/${name}`))
        packageFolders.add(referent.path.slice(0, -name.length));
    }
  }
  // If `src/a.ts` turned out to be `web/src/a.ts`, the report's `package.json` may be `web/package.json`.
  const nearby = [...packageFolders].slice(0, 5);
  return references.map((reference) =>
    nearby.length > 0 && (reference.referent.kind === 'unchanged' || reference.referent.kind === 'ambiguous')
      ? { ...reference, referent: resolve(reference.name, { index, search, folder: reference.folder, nearby }) }
      : reference,
  );
}
