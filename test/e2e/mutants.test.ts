import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { codes, outcomes, read } from '../support/site.js';

const mutated = /throw new Error\('swarm_'/;

test('a mutant is left nowhere, also when the worker is killed while one runs', async ({ site }) => {
  site.commit({
    'src/add.js': 'exports.add = (a, b) => {\n  return a;\n};\n',
    '.gitignore': 'tasks/\nswarm.yaml\nout/\n',
  });
  const hangOnMutant = 'if [ $SWARM_ATTEMPT = 1 ] && grep -q throw out/add.js; then echo hanging; sleep 300; fi';
  site.configure({ setup: 'cp -r src out', checks: [hangOnMutant] });
  const script = "echo 'exports.add = (a, b) => a + b;' > src/add.js; report src/add.js";
  await site.swarm(['submit', '--no-start', site.task('job', script, { attempts: 1, mutants: 'auto' })]);
  const inState = (glob) =>
    globSync(glob, { cwd: site.env.SWARM_HOME, absolute: true, dot: true, followSymbolicLinks: false });
  const mutantFiles = () => inState('**/add.js').filter((file) => mutated.test(read(file)));

  const worker = site.worker();
  await eventually(() => inState('**/mutant-1-1.log').some((file) => read(file).includes('hanging')));
  expect(mutantFiles()).toHaveLength(2);
  worker.kill('SIGKILL');
  await site.worker('--drain');

  const task = await site.status('job');
  expect(outcomes(task)).toEqual(['lost', 'verified']);
  expect(codes(task.attempts[1], 'warning')).toContain('untested_change');
  expect(site.git('show', `${task.commit}:src/add.js`)).toBe('exports.add = (a, b) => a + b;');
  expect(site.git('cat-file', '--batch-all-objects', '--batch')).not.toMatch(mutated);
  expect(site.git('worktree', 'list').split('\n')).toHaveLength(1);
  await eventually(() => inState('**/add.js').length === 0);
});
