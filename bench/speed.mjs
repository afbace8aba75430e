// swarm beside two shell loops and three peers. docs/benchmarks.md has the method of each row.
//   npm run bench -- [--rows night,start] [--tools swarm,bare] [--rounds 3] [--peers usual|all|none] [--scale 1]
//                    [--scratch DIR]
import assert from 'node:assert/strict';
import { cpus, release, totalmem, type } from 'node:os';
import { parseArgs } from 'node:util';
import { falseDone } from './speed/false-done.mjs';
import { memory } from './speed/memory.mjs';
import { peerPackages } from './speed/peers.mjs';
import { races } from './speed/races.mjs';
import { redisCost } from './speed/redis-cost.mjs';
import { openScratch } from './speed/scratch.mjs';
import { growth, start } from './speed/short-commands.mjs';
import { tools } from './speed/tools.mjs';

const rows = { ...races, memory, growth, start, 'false-done': falseDone, redis: redisCost };
const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({
  options: {
    rows: text(Object.keys(rows).join()),
    tools: text(Object.keys(tools).join()),
    rounds: text('3'),
    peers: text('usual'),
    scale: text('1'),
    scratch: text('/var/tmp'),
  },
});
const [chosen, rounds, scale] = [values.rows.split(','), Number(values.rounds), Number(values.scale)];
for (const row of chosen) assert(Object.hasOwn(rows, row), `--rows takes ${Object.keys(rows).join(', ')}`);
const chosenTools = values.tools.split(',');
for (const tool of chosenTools) assert(Object.hasOwn(tools, tool), `--tools takes ${Object.keys(tools).join(', ')}`);
assert(['usual', 'all', 'none'].includes(values.peers), '--peers takes usual, all or none');
assert(Number.isInteger(rounds) && rounds > 0 && scale > 0, '--rounds and --scale take a number above 0');

const scratch = await openScratch(values.scratch);
const bench = {
  ...scratch,
  rounds,
  tools: chosenTools.map((tool) => tools[tool]),
  peers: values.peers,
  sized: (tasks) => Math.ceil(tasks * scale),
};
try {
  console.log(await describeMachine());
  for (const row of chosen) console.log(`\n${await rows[row](bench)}`);
} finally {
  await scratch.remove();
}

async function describeMachine() {
  const version = async (program) => /\d+\.\d+\.\d+/.exec((await bench.run`${program} --version`).stdout)[0];
  const [git, redis, npm] = await Promise.all(['git', 'redis-server', 'npm'].map(version));
  return [
    `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()} ${release()}.`,
    `Node ${process.versions.node}, npm ${npm}, git ${git}, Redis ${redis}.`,
    ...(bench.peers === 'none' ? [] : [`Peers: ${peerPackages.join(', ')}.`]),
    ...(scale === 1 ? [] : [`Task counts are scaled by ${scale}, and the targets are for full size.`]),
  ].join('\n');
}
