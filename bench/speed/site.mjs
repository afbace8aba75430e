import assert from 'node:assert/strict';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { glob } from 'tinyglobby';
import { here, writeFiles } from './scratch.mjs';

export const swarmCli = [process.execPath, here('../../dist/bin/swarm.js')];

const agents = { bench: { command: ['codex'] }, reviewer: { command: ['reviewer'] } };

/** Runs `work` on a fresh clone with the task files beside it, and with a state folder that swarm has never used. */
export async function withSite(bench, { project, tasks, settings, env }, work) {
  const folder = await mkdtemp(join(bench.root, 'site-'));
  const repo = join(folder, 'repo');
  await bench.run`git clone -q ${project} ${repo}`;
  await writeFiles(folder, {
    ...Object.fromEntries(tasks.map(({ name, text }) => [`tasks/${name}.md`, `${text}\n`])),
    'repo/swarm.yaml': JSON.stringify({ agent: 'bench', agents, ...settings }),
  });
  const run = bench.run({ cwd: repo, env: { ...bench.env, ...env, SITE: folder, SWARM_HOME: join(folder, 'state') } });
  const site = { folder, repo, tasks, run, swarm: (...args) => run`${swarmCli} ${args}` };
  try {
    return await work(site);
  } finally {
    await site.swarm('stop');
    await rm(folder, { recursive: true, force: true });
  }
}

/** Seconds by the clock and of the whole machine's CPU, and the peak MiB of the command's largest process. */
export async function measure(site, command) {
  const file = join(site.folder, 'peak');
  // Or the first tool to flush a file would pay for writing the clone.
  await site.run`sync -f ${site.folder}`;
  const cpuBefore = busySeconds();
  const started = performance.now();
  const { stdout } = await site.run`time -o ${file} -f %M ${command}`;
  await worktreesGone(site);
  const seconds = (performance.now() - started) / 1000;
  const cpu = busySeconds() - cpuBefore;
  return { seconds, cpu, mebibytes: Number(await readFile(file, 'utf8')) / 1024, stdout };
}

/** swarm exits before the last files of its worktrees are gone, but that work is its own. */
async function worktreesGone(site) {
  const deadline = Date.now() + 120_000;
  const left = () => glob('state/clones/*/worktrees/*', { cwd: site.folder, onlyDirectories: true, dot: true });
  while ((await left()).length > 0) {
    assert(Date.now() < deadline, 'swarm did not remove its worktrees');
    await sleep(10);
  }
}

/** Whatever a tool says of itself, each task's edit has to be on a branch. */
export async function requireWork(site, tool) {
  const { stdout } = await site.run({ lines: true })`git log --branches ^origin/main --format= --name-only`;
  const missing = site.tasks
    .filter(({ file, test = file }) => !stdout.includes(file) || !stdout.includes(test))
    .map(({ name }) => name);
  assert.equal(missing.length, 0, `${tool} left no commit for ${missing.join(', ')}`);
}

/** The command's own account would leave out every process that it does not wait for. */
function busySeconds() {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;
}
