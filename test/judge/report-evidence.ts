import { parseClaim } from '../../src/claim/parse-claim.js';
import { type FileEvidence, reportFindings } from '../../src/claim/report-rules.js';
import { type Change, pathsOf } from '../../src/git/change.js';

export const worktree = '/state/swarm/work trees/fix-1';

/** Files that every scenario's repository has. */
const bystanders = [
  ...[
    'README.md',
    'package.json',
    'Makefile',
    '.gitignore',
    'docs/guide.md',
    'docs/Team Notes/On Call.md',
    'docs/設計.md',
  ],
  ...['src/a.ts', 'src/b.ts', 'src/c.ts', 'src/api/client.ts', 'src/api/index.ts', 'src/ui/index.ts', 'test/a.test.ts'],
  ...[
    'pkg/__init__.py',
    'app/[id]/page.tsx',
    'app/(shop)/cart.tsx',
    'config/app.yaml',
    'web/package.json',
    'bin/build',
  ],
];

/** A change is `path` (modified), `+path`, `-path` or `old>new`. */
export function evidence(written: string[], rest: Partial<FileEvidence> = {}): FileEvidence {
  const changes = rest.changes ?? written.map(changeOf);
  const paths = changes.flatMap(pathsOf);
  return {
    changes,
    changedSinceStart: paths,
    tree: [...new Set([...bystanders, ...paths])],
    roots: [worktree, '/home/me/shop'],
    claimedEarlier: [],
    ignored: ['dist/', '.env', 'node_modules/'],
    scope: [],
    allow: [],
    ...rest,
  };
}

export function report(filesChanged: string): string {
  return `## Summary\nOutcome: done\n\n## Files Changed\n${filesChanged}\n\n## Validation\n- npm test\n\n## Remaining Risks\n- Few.\n`;
}

/** The errors, each as its code and path. */
export function errorsFor(answer: string, files: FileEvidence): string[] {
  return reportFindings(parseClaim(answer), files)
    .filter(({ severity }) => severity === 'error')
    .map(({ code, path }) => (path === undefined ? code : `${code} ${path}`));
}

function changeOf(written: string): Change {
  const [from, to] = written.split('>');
  if (from !== undefined && to !== undefined) return { status: 'R', from, path: to };
  if (/^[+-]/.test(written)) return { status: written.startsWith('+') ? 'A' : 'D', path: written.slice(1) };
  return { status: 'M', path: written };
}
