import assert from 'node:assert/strict';
import { peers } from './peers.mjs';
import { here } from './scratch.mjs';
import { measure, requireWork, swarmCli, withSite } from './site.mjs';

/** A tool has the `command` that runs a site's tasks four at a time, and names those that it calls `done`. */
export const swarm = {
  name: 'swarm',
  command: () => [...swarmCli, 'run', '../tasks', '-j', '4', '--json'],
  done: (_site, stdout) => JSON.parse(stdout).tasks.flatMap(({ name, state }) => (state === 'completed' ? name : [])),
};

const loop = (name, script) => ({
  name,
  command: () => [here(script)],
  done: (_site, stdout) => stdout.split('\n'),
});
export const bareLoop = loop('bare loop', 'bare-loop');
export const pooledLoop = loop('pooled loop', 'pooled-loop');

/** By their names in `--tools`. */
export const tools = { swarm, bare: bareLoop, pooled: pooledLoop, ...peers };

export const isPeer = (tool) => Object.values(peers).includes(tool);

/** The peers for one round of a row, which usually has them in its first `usualRounds`. */
export function peersIn(bench, round, usualRounds) {
  return round < { none: 0, usual: usualRounds, all: bench.rounds }[bench.peers] ? bench.tools.filter(isPeer) : [];
}

/** Runs a job of honest tasks, and fails unless the tool did all of it. A peer can lose a race in git, and gets three tries. */
export async function timeTool(bench, tool, job) {
  for (let failed = 0; ; failed++) {
    try {
      return { ...(await timeOnce(bench, tool, job)), failed };
    } catch (error) {
      if (!isPeer(tool) || failed === 2) throw error;
      console.error(`${tool.name} failed, and runs again`);
    }
  }
}

function timeOnce(bench, tool, job) {
  return withSite(bench, job, async (site) => {
    const command = await tool.command(site, bench);
    const timed = () => measure(site, command);
    const usage = await (job.counting ? job.counting(timed) : timed());
    const done = await tool.done(site, usage.stdout);
    assert.equal(done.length, job.tasks.length, `${tool.name} did not finish every task`);
    await requireWork(site, tool.name);
    if (tool === swarm) for (const task of JSON.parse(usage.stdout).tasks) job.requireOfSwarm?.(task);
    console.error(`${tool.name}: ${job.tasks.length} tasks in ${usage.seconds.toFixed(1)} s`);
    return usage;
  });
}
