import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** vitest starts with the largest files, and the slow ones are small. Left to the end, they would run alone. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) =>
      [/\/install\./, /\/test\/(e2e|web|corpus|worktree)\//, /./].findIndex((kind) => kind.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

const all = globSync('test/**/*.test.ts', { cwd: import.meta.dirname });

/** A test is slow if it needs the build or a repository of its own, as all do that use these helpers or the parsers. */
function isSlow(file) {
  const helpers = /\/(fixtures|yard|harness|support|sessions)\.js'|dist\/|judge\/syntax\//;
  return file.startsWith('test/e2e/') || helpers.test(readFileSync(join(import.meta.dirname, file), 'utf8'));
}

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: all.filter((file) => !isSlow(file)) } },
      { extends: true, test: { name: 'slow', include: all.filter(isSlow) } },
    ],
    testTimeout: 180_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
  },
});
