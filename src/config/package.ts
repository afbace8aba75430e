import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const keptFiles = 'swarm:kept-files';
let root: string | undefined;

/** A file of swarm's own package. Found by the package's name, since this code runs bundled and unbundled. */
export function packageFile(path: string): string {
  root ??= dirname(createRequire(import.meta.url).resolve('@swarm-queue/swarm/package.json'));
  return join(root, path);
}

/** The built script of one of swarm's own processes. */
export function entryPoint(name: 'swarm' | 'supervisor' | 'worker' | 'watchdog' | 'mcp'): string {
  return packageFile(`dist/bin/${name}.js`);
}

/** Reads the syntax thread and the agents' client into memory, since an upgrade may replace them before they start. */
export function keepPackageFiles(): void {
  const paths = [
    'dist/bin/syntax.js',
    'dist/bin/acp.js',
    ...readdirSync(packageFile('dist/grammars')).map((name) => `dist/grammars/${name}`),
  ];
  setEnvironmentData(keptFiles, new Map(paths.map((path) => [path, readPackageFile(path)])));
}

/** As `keepPackageFiles` found it, if this process called that. */
export function readPackageFile(path: string): Uint8Array {
  const kept = getEnvironmentData(keptFiles) as Map<string, Uint8Array> | undefined;
  return kept?.get(path) ?? readFileSync(packageFile(path));
}
