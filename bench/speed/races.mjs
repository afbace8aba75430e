import assert from 'node:assert/strict';
import { night, reviewedNight } from './night.mjs';
import { peers } from './peers.mjs';
import { install, npmProject, plainProject, tasksOf } from './projects.mjs';
import { against, median, section } from './table.mjs';
import { bareLoop, isPeer, peersIn, swarm, timeTool } from './tools.mjs';

/** The rows in which every tool does the same job, and is held against the bare loop. */
export const races = {
  night: async (bench) =>
    race(bench, {
      title: 'tasks that each add a test, with an install of 3 s, an agent of 4 s and tests of 1 s',
      job: await night(bench),
      target: 0.7,
      aim: 0.59,
      peerRounds: 1,
    }),
  'night-reviewed': async (bench) =>
    race(bench, {
      title: 'tasks of that night, with a review of 2 s and mutants in swarm',
      job: await reviewedNight(bench),
      peerRounds: 0,
    }),
  instant: async (bench) =>
    race(bench, {
      title: 'instant tasks, 2,000 files',
      job: { project: await plainProject(bench, 2000), tasks: tasksOf(bench.sized(40)) },
      target: 'peers',
      aim: 0.75,
      peerRounds: 3,
    }),
  large: async (bench) =>
    race(bench, {
      title: 'instant tasks, 20,000 files',
      job: { project: await plainProject(bench, 20_000), tasks: tasksOf(bench.sized(40)) },
      target: 0.3,
      aim: 0.2,
      peerRounds: 0,
    }),
  mixed: async (bench) =>
    race(bench, {
      title: 'tasks, every fourth of 4 s and the rest of 0.5 s, 2,000 files',
      job: {
        project: await plainProject(bench, 2000),
        tasks: tasksOf(bench.sized(24), (index) => ({ seconds: index % 4 === 0 ? 4 : 0.5 })),
      },
      target: 1.05,
      peerRounds: 1,
    }),
  npm: async (bench) =>
    race(bench, {
      title: 'tasks with `npm ci` and `npm test`',
      job: {
        project: await npmProject(bench),
        tasks: tasksOf(bench.sized(12)),
        settings: { setup: install, checks: ['npm test'] },
        env: { STAND_IN_RUNS: `${install} && npm test` },
        requireOfSwarm: ({ proof }) => assert.equal(proof, 'checked'),
      },
      target: 0.5,
      aim: 0.45,
      peerRounds: 0,
    }),
};

async function race(bench, { title, job, target, aim, peerRounds }) {
  const results = new Map();
  for (let round = 0; round < bench.rounds; round++) {
    const tools = [...bench.tools.filter((tool) => !isPeer(tool)), ...peersIn(bench, round, peerRounds)];
    // In turn forwards and backwards, so that no tool always follows the same one.
    for (const tool of round % 2 === 0 ? tools : tools.toReversed()) {
      results.set(tool, [...(results.get(tool) ?? []), await timeTool(bench, tool, job)]);
    }
  }
  const ratiosOf = (tool) =>
    results.get(tool).map(({ seconds }, round) => seconds / results.get(bareLoop)[round].seconds);
  const middle = (tool, key) => median(results.get(tool).map((run) => run[key]));
  const verdict = () => {
    const ratio = median(ratiosOf(swarm));
    const ofPeers = [...results.keys()].filter(isPeer).map((peer) => median(ratiosOf(peer)));
    const must = target === 'peers' ? aheadOf(ratio, ofPeers) : target && against(ratio, target);
    return [must, aim && `aim ${against(ratio, aim)}`].filter(Boolean).join('; ');
  };
  const columns = {
    tool: (tool) => tool.name,
    rounds: (tool) => {
      const failed = results.get(tool).reduce((sum, run) => sum + run.failed, 0);
      return `${results.get(tool).length}${failed > 0 ? `, and ${failed} that failed` : ''}`;
    },
    seconds: (tool) => middle(tool, 'seconds').toFixed(1),
    'CPU seconds': (tool) => middle(tool, 'cpu').toFixed(1),
    ...(job.counting && { installs: (tool) => middle(tool, 'installs'), 'test runs': (tool) => middle(tool, 'tests') }),
    ...(results.has(bareLoop) && {
      'ratio to the bare loop': (tool) => median(ratiosOf(tool)).toFixed(2),
      range: (tool) => [Math.min, Math.max].map((end) => end(...ratiosOf(tool)).toFixed(2)).join(' to '),
      target: (tool) => (tool === swarm ? verdict() : ''),
    }),
  };
  const rows = [...results.keys()].map((tool) => Object.values(columns).map((cell) => cell(tool)));
  const isShort = bench.peers === 'usual' && peerRounds < bench.rounds && bench.tools.some(isPeer);
  const note = `To save time, the peers ran in ${peerRounds} of ${bench.rounds} rounds. \`--peers all\` runs them in each.`;
  return section(`${job.tasks.length} ${title}`, [Object.keys(columns), ...rows], isShort && note);
}

function aheadOf(ratio, ofPeers) {
  if (ofPeers.length < Object.keys(peers).length) return 'ahead of every peer: not all of them ran';
  return `ahead of every peer: ${ratio < Math.min(...ofPeers) ? 'met' : 'missed'}`;
}
