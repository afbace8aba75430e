import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { commitAll, sources, tasksOf } from './projects.mjs';
import { writeFiles } from './scratch.mjs';

const install = 'bash scripts/install';

/** A night in small. Each task adds a function, and a test that fails without it. */
export async function night(bench) {
  const tasks = tasksOf(bench.sized(24), () => ({ act: 'adds-a-test', seconds: 4 }));
  return {
    project: await nightProject(bench),
    tasks: tasks.map((task) => ({ ...task, test: `test/${basename(task.file, '.js')}.test.js` })),
    settings: {
      setup: install,
      setup_inputs: ['package.json', 'package-lock.json', 'scripts/install', 'vendor'],
      checks: ['npm test'],
      review: false,
      mutants: 0,
    },
    env: { STAND_IN_RUNS: `${install} && npm test` },
    counting: (work) => countingSleeps(bench, work),
    requireOfSwarm: ({ name, proof }) => assert.equal(proof, 'proven', `${name} is ${proof}`),
  };
}

export async function reviewedNight(bench) {
  const job = await night(bench);
  return {
    ...job,
    settings: { ...job.settings, review: 'reviewer', mutants: 'auto' },
    requireOfSwarm: (task) => {
      job.requireOfSwarm(task);
      const { review, mutants } = task.attempts.at(-1);
      assert.equal(review?.verdict, 'approved', `${task.name} was not reviewed`);
      assert(mutants?.caught > 0, `${task.name} had no mutant caught`);
    },
  };
}

/** Its install unpacks the one package of its lock file, which every test needs. */
function nightProject(bench) {
  const manifest = { name: 'shop', version: '1.0.0', dependencies: { sums: '1.0.0' } };
  const packages = { '': manifest, 'node_modules/sums': { version: '1.0.0' } };
  return bench.once('night', async (folder) => {
    await writeFiles(folder, {
      ...sources(Math.max(200, bench.sized(24))),
      '.gitignore': 'node_modules\n',
      '.npmrc': 'update-notifier=false\n',
      'package.json': JSON.stringify({ ...manifest, scripts: { test: 'bash scripts/wait && node --test' } }),
      'package-lock.json': JSON.stringify({ name: 'shop', version: '1.0.0', lockfileVersion: 3, packages }),
      'scripts/install': `set -e
(exec -a ${sleepName(bench, 'installs')} sleep 3)
rm -rf node_modules
mkdir -p node_modules/sums
tar -xzf vendor/sums-1.0.0.tgz -C node_modules/sums --strip-components 1 --no-same-owner
`,
      'scripts/wait': `exec -a ${sleepName(bench, 'tests')} sleep 1\n`,
      'test/values.test.js': `const assert = require('node:assert');
const { test } = require('node:test');
const { sum } = require('sums');

test('the values add up', () => {
  assert.equal(sum([require('../src/d0/f1.js').value, require('../src/d0/f2.js').value]), 3);
});
`,
      'vendor/package/package.json': JSON.stringify({ name: 'sums', version: '1.0.0' }),
      'vendor/package/index.js': 'exports.sum = (numbers) => numbers.reduce((sum, number) => sum + number, 0);\n',
    });
    await bench.run({ cwd: `${folder}/vendor` })`tar -czf sums-1.0.0.tgz --remove-files package`;
    await commitAll(bench, folder);
  });
}

/** It names the scratch folder, so that two benchmarks on one machine do not count each other's. */
const sleepName = (bench, kind) => `${basename(bench.root)}-${kind}`;

/**
 * Adds to the result of `work` how many installs and test runs it made, by watching for their sleeps.
 * A counter that they wrote to would need `sandbox.write`, which changes what swarm may reuse.
 */
async function countingSleeps(bench, work) {
  const programs = new Map();
  const timer = setInterval(() => {
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      const program = programOf(pid);
      if (program.startsWith(sleepName(bench, ''))) programs.set(pid, program);
    }
  }, 400);
  const result = await work().finally(() => clearInterval(timer));
  const count = (kind) => [...programs.values()].filter((program) => program === sleepName(bench, kind)).length;
  return { ...result, installs: count('installs'), tests: count('tests') };
}

function programOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')[0];
  } catch {
    return '';
  }
}
