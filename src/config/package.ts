import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A file of swarm's own package. Found by the package's name, since this code runs bundled and unbundled. */
export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('@swarm-queue/swarm/package.json')), path);
}

/** The built script of one of swarm's own processes or threads. */
export function entryPoint(name: 'swarm' | 'worker' | 'watchdog' | 'syntax'): string {
  return packageFile(`dist/bin/${name}.js`);
}
