import { join } from 'node:path';
import { z } from 'zod';
import type { Folder } from './folder.js';
import type { Toolchain } from './toolchains.js';

const manifestSchema = z.object({
  scripts: z.record(z.string(), z.string()).catch({}),
  packageManager: z.string().catch(''),
  workspaces: z.unknown().optional(),
});

const PROGRAMS = /^(?:npm|pnpm|yarn|bun|node|vitest|jest|mocha|turbo|nx)$/;
/** One check from each group: the first script that will do. */
const SCRIPT_GROUPS = [
  ['test', 'test:ci', 'test:run', 'test:unit'],
  ['typecheck', 'type-check', 'check-types'],
  ['lint'],
];
export const UNFIT: [RegExp, string][] = [
  [/no test specified|^\s*$/, 'is only a placeholder'],
  [
    /--watch(?:All)?(?![\w-]|[= ]false)|\bnodemon\b|\bvitest (?:watch|dev|--ui)\b|\b(?:mocha|tsc|ava|vitest)\b[^&|;]* -w\b|\bcypress open\b/,
    'watches and never ends',
  ],
  [/--(?:fix|write)(?![\w-])/, 'rewrites files'],
];
const INSTALLS = /\b(?:lerna bootstrap|(?:npm|pnpm|yarn) (?:[^&|;]* )?(?:ci|install))(?: |$)/;
/** These watch unless they believe that they run in CI. */
const WATCHES_BY_DEFAULT = /\b(?:react-scripts|craco|react-app-rewired) test\b|\bvitest\b(?!.*\brun\b)/;

export function detectNode(folder: Folder): Toolchain | undefined {
  if (!folder.has('package.json')) return undefined;
  const file = join(folder.name, 'package.json');
  const parsed = parseManifest(folder.read('package.json'));
  const manifest = parsed ?? manifestSchema.parse({});
  const notes = parsed ? [] : [`${file} is not valid JSON, so its scripts were not read.`];
  const install = installCommand(folder, manifest.packageManager);
  const [manager] = install.split(' ');
  const setup = [install];
  const checks = SCRIPT_GROUPS.flatMap((names) => {
    for (const name of names) {
      const script = manifest.scripts[name];
      if (script === undefined) continue;
      const why = UNFIT.find(([pattern]) => pattern.test(script))?.[1];
      const run = name === 'test' ? `${manager} test` : `${manager} run ${name}`;
      // A check has no network, so what it installs first must be there already.
      if (!why && INSTALLS.test(manifest.scripts[`pre${name}`] ?? '')) setup.push(`${manager} run pre${name}`);
      if (why === undefined) return [WATCHES_BY_DEFAULT.test(script) ? `CI=true ${run}` : run];
      notes.push(`The "${name}" script in ${file} ${why}, so it is not a check.`);
    }
    return [];
  });
  const isWorkspace = manifest.workspaces !== undefined || folder.has('pnpm-workspace.yaml');
  if (isWorkspace && manifest.scripts.test === undefined && manager !== 'yarn') {
    checks.unshift(manager === 'npm' ? 'npm test --workspaces --if-present' : 'pnpm --recursive --if-present run test');
  }
  return { manifest: 'package.json', programs: PROGRAMS, setup, checks, leaves: ['node_modules/'], isWorkspace, notes };
}

function parseManifest(text: string): z.infer<typeof manifestSchema> | undefined {
  try {
    // trim also takes off a BOM, which npm accepts.
    return manifestSchema.parse(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}

/** Without a lock file, set-up must not write one: it would show up as the agent's change. */
function installCommand({ has, hasLock, read }: Folder, packageManager: string): string {
  const locked = (lock: string): boolean => hasLock(lock, 'package.json');
  const uses = (name: string, ...files: string[]): boolean =>
    packageManager === '' ? files.some(has) : packageManager.startsWith(`${name}@`);
  const flag = (lock: string): string => (locked(lock) ? '--frozen-lockfile' : '--no-lockfile');
  if (uses('pnpm', 'pnpm-lock.yaml', 'pnpm-workspace.yaml')) return `pnpm install ${flag('pnpm-lock.yaml')}`;
  if (!uses('yarn', 'yarn.lock'))
    return ['package-lock.json', 'npm-shrinkwrap.json'].some(locked) ? 'npm ci' : 'npm install --no-package-lock';
  const isBerry = /^yarn@(?!1\.)/.test(packageManager) || has('.yarnrc.yml') || /^__metadata:/m.test(read('yarn.lock'));
  if (!isBerry) return `yarn install ${flag('yarn.lock')}`;
  return locked('yarn.lock') ? 'yarn install --immutable' : 'yarn install';
}
