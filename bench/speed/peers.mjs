import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { here, writeFiles } from './scratch.mjs';

export const peerPackages = ['ecc-universal@2.0.0', 'ralphy-cli@4.7.2', '@ai-hero/sandcastle@0.13.0'];

/** A peer runs with no network, so that it can call no host. */
const offline = ['bwrap', '--dev-bind', '/', '/', '--unshare-net'];
const committing = [...offline, 'env', 'STAND_IN_COMMITS=1'];

const ecc = {
  name: 'ECC',
  command: async (_site, bench) => {
    const worker = join(await installed(bench), 'node_modules/ecc-universal/scripts/orchestrate-codex-worker.sh');
    return [...offline, 'env', `ECC_WORKER=${worker}`, here('bare-loop')];
  },
  done: async ({ folder, tasks }) => {
    const states = await Promise.all(tasks.map(({ name }) => readFile(join(folder, `${name}.status`), 'utf8')));
    return tasks.filter((_, index) => states[index].includes('State: completed')).map(({ name }) => name);
  },
};

const ralphy = {
  name: 'Ralphy',
  command: async ({ repo, tasks }, bench) => {
    // Only tasks of one group run in parallel.
    const list = tasks.map(({ text }) => ({ title: text, completed: false, parallel_group: 1 }));
    await writeFiles(repo, { 'tasks.yaml': stringify({ tasks: list }) });
    const flags = '--codex --yaml tasks.yaml --parallel --max-parallel 4 --no-merge --fast --no-browser';
    const program = join(await installed(bench), 'node_modules/.bin/ralphy');
    return [...committing, program, ...flags.split(' '), '--max-retries', '1', '--base-branch', 'main'];
  },
  done: async ({ repo, tasks }) => {
    const list = parse(await readFile(join(repo, 'tasks.yaml'), 'utf8')).tasks;
    return tasks.filter((_, index) => list[index].completed).map(({ name }) => name);
  },
};

const sandcastle = {
  name: 'Sandcastle',
  command: async (_site, bench) => [...committing, process.execPath, join(await installed(bench), 'pool.mjs')],
  done: (_site, stdout) => stdout.match(/(?<=^done )\w+$/gm) ?? [],
};

export const peers = { ecc, ralphy, sandcastle };

function installed(bench) {
  return bench.once('peers', async (cwd) => {
    await writeFiles(cwd, { 'package.json': '{}' });
    await cp(here('sandcastle-pool.mjs'), join(cwd, 'pool.mjs'));
    await bench.download({ cwd })`npm install --ignore-scripts --no-audit --no-fund ${peerPackages}`;
  });
}
