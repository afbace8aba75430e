import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

/** What npm needs to reach its registry. Nothing else of the caller's environment is passed on. */
const forRegistry = /^(?:NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|(?:https?|no)_proxy|npm_config_registry)$/i;

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A folder with a home of its own, and the stand-ins as `codex` and `reviewer` on PATH. */
export async function openScratch(parent) {
  const root = await realpath(await mkdtemp(join(parent, 'swarm-bench-')));
  const [home, bin] = [join(root, 'home'), join(root, 'bin')];
  await writeFiles(home, { '.gitconfig': '[user]\nname = Bench\nemail = bench@localhost\n[gc]\nauto = 0\n' });
  await mkdir(bin);
  await symlink(here('stand-in'), join(bin, 'codex'));
  await symlink(here('stand-in-reviewer'), join(bin, 'reviewer'));
  const registry = Object.fromEntries(Object.entries(process.env).filter(([name]) => forRegistry.test(name)));
  // Node reads the extra certificates at every start, which would be timed.
  const { NODE_EXTRA_CA_CERTS: _, ...timed } = registry;
  const env = { ...timed, PATH: `${bin}:${process.env.PATH}`, HOME: home };
  const run = execa({ cwd: root, env, extendEnv: false, stdin: 'ignore' });
  const made = new Map();
  return {
    root,
    env,
    run,
    download: run({ env: { ...env, ...registry } }),
    /** Has `make` fill a folder of that name, the first time that it is asked for. */
    once: (name, make) => {
      const folder = join(root, name);
      const fill = () => mkdir(folder).then(() => make(folder));
      if (!made.has(name)) made.set(name, fill());
      return made.get(name).then(() => folder);
    },
    remove: () => rm(root, { recursive: true, force: true }),
  };
}

export async function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}
