import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { answer, project } from '../support/site.js';

const npm = (cwd, ...args) => execa('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd });

/** A repository of the files as they are now, committed or not. */
async function sourceRepository(site) {
  const source = join(site.root, 'source');
  const git = execa({ env: site.env, extendEnv: false, cwd: source });
  await execa({
    cwd: project,
    shell: true,
  })`mkdir ${source} && tar -c --exclude=node_modules --exclude=.git --exclude=./dist . | tar -xC ${source}`;
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'All']]) await git('git', args);
  return source;
}

const routes = {
  'npm pack': async (site) => {
    const source = await sourceRepository(site);
    await execa('cp', ['-a', join(project, 'node_modules'), source]);
    const { stdout } = await npm(site.root, 'pack', source);
    return [join(site.root, stdout.split('\n').at(-1))];
  },
  'a git URL': async (site) => ['--install-links', '--allow-git=all', `git+file://${await sourceRepository(site)}`],
};

test.for(Object.keys(routes))(
  'installed from %s, swarm does the main job',
  { timeout: 600_000 },
  async (route, { site }) => {
    const prefix = join(site.root, 'prefix');
    await npm(site.root, 'install', '--global', '--prefix', prefix, ...(await routes[route](site)));
    rmSync(join(site.root, 'source'), { recursive: true });
    site.commit({ 'a.test.js': "test('adds', () => ok(add(1, 2)));\n" });
    const sh = `echo x >> a.txt; echo "test.skip('adds', () => ok(add(1, 2)));" > a.test.js`;
    await site.model('codex', [{ sh }, answer(['a.txt', 'a.test.js'])]);
    const run = execa({ cwd: site.repo, env: site.env, extendEnv: false });

    await run`${prefix}/bin/swarm submit ${site.task('job', '', { verify: 'grep x a.txt' })}`;
    expect((await run`${prefix}/bin/swarm wait`).stdout).toContain('completed (proven)');
    // Only a parser that was packed can tell this.
    expect((await run`${prefix}/bin/swarm status --json`).stdout).toContain('is switched off by skip');
    const program =
      "import { status } from '@swarm-queue/swarm'; console.log((await status({ cwd: process.argv[1] })).tasks[0].state)";
    expect((await run({ cwd: `${prefix}/lib` })`node --input-type=module -e ${program} ${site.repo}`).stdout).toBe(
      'completed',
    );
  },
);

test('the demo shows a verified task, a false "done" and half-done work that retries fix, and a timeout', async () => {
  const { all } = await execa('node', ['scripts/demo-night.mjs'], { cwd: project, all: true });
  rmSync(/rm -rf (\/var\/tmp\/swarm-demo-\w+)$/m.exec(all)[1], { recursive: true });
  expect(all).toMatch(/model is scripted.*fix-login: attempt 1 rejected.*3 completed, 1 failed/s);
  expect(all).toMatch(/quantity: attempt 1 rejected: requirement_unmet: "above 99".*quantity +completed \(proven/s);
});
