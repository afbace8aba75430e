import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';
import { test } from '../support/fixtures.js';
import { processesIn } from '../support/processes.js';
import { answer, codes, outcomes, project, read } from '../support/site.js';

async function listener(port = 0) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return { port: server.address().port, close: () => once(server.close(), 'close') };
}

/** Below the ports that the system hands out: the worker binds it anew for each command, and it is free in between. */
async function freePort() {
  const port = randomInt(20_000, 32_000);
  return listener(port).then(({ close }) => close().then(() => port), freePort);
}

const redis = (port) => ({ run: `redis-server --port ${port}`, ready: 'cli ping', env: { PORT: port } });
const withCli = (site) => site.program('cli', 'exec redis-cli -p "$PORT" "$@"');
/** Passes only on a Redis that nobody has used, and leaves it used, also on disk. */
const useUp = 'test "$(cli incr uses)" = 1 && cli save';
const servers = (site) => processesIn(site.root).filter(({ command }) => /^redis-server \*:|postgres/.test(command));

test.for([
  ['codex', 'claude', false],
  ['claude', 'codex', 'registries'],
  ['codex', 'claude', true],
])('%s, the reviewer %s and each check get a new Redis (network: %s)', async ([agent, review, network], { site }) => {
  withCli(site);
  const defect = { path: 'a.txt', line: 1, what: 'Redis is not new', repro: useUp };
  const said = { requirements: [], defects: [defect], flags: [], notes: [] };
  const reviewer = await site.model(review, [{ sh: 'echo "reviewer got $(cli incr uses)"' }, { json: said }]);
  const services = { redis: redis(await freePort()) };
  const steps = [{ sh: useUp }, { sh: 'cli incr uses > a.txt' }, answer(['a.txt'])];
  const author = await site.model(agent, steps, { review, network, services, checks: [useUp, `${useUp} && true`] });

  const task = await site.run('', { attempts: 1, verify: `${useUp} && grep 2 a.txt` });
  expect(task, task.cause).toMatchObject({ state: 'completed', proof: 'proven' });
  expect(task.attempts[0].findings).toMatchObject([{ code: 'defect', severity: 'warning' }]);
  expect(site.changed(task.commit)).toEqual(['a.txt']);
  expect(JSON.stringify(reviewer.requests)).toContain('reviewer got 1');
  expect(author.prompts[0]).toContain('redis ($PORT)');
  expect(servers(site)).toEqual([]);
});

test('four tasks use the manual’s PostgreSQL on one port at once, and land', async ({ site }) => {
  const port = await freePort();
  const [, example] = /```yaml\n(.*?)```/s.exec(read(join(project, 'docs/services.md')));
  const { db } = (await import('yaml')).parse(example.replaceAll('25432', port)).services;
  const [bin] = globSync('/usr/lib/postgresql/*/bin', {
    onlyDirectories: true,
    expandDirectories: false,
    absolute: true,
  });
  site.env.PATH += bin ? `:${bin}` : '';
  site.program('sql', 'exec psql "$DATABASE_URL" -qAt -v ON_ERROR_STOP=1 -c "$1"');
  const check = `sql "insert into notes values ('check')" && test "$(sql 'table notes')" = check`;
  site.configure({ services: { db: { ...db, setup: 'sql "create table notes (text text)"' } }, checks: [check] });
  const names = ['w', 'x', 'y', 'z'];
  const networks = [false, true, true, 'registries'];
  const meet = process.platform === 'linux' ? `for name in ${names.join(' ')}; do await $name; done` : '';
  const files = names.map((name, index) => {
    const script = `sql "insert into notes values ('${name}')"; tell ${name}\n${meet}\nsql 'table notes' > ${name}; report ${name}`;
    return site.task(name, script, { attempts: 1, network: networks[index] });
  });

  const { tasks } = await site.json('run', ...files);
  expect(tasks.filter(({ state }) => state !== 'completed')).toEqual([]);
  expect(tasks.map(({ name, commit }) => site.git('show', `${commit}:${name}`))).toEqual(names);
  expect(tasks.flatMap(({ attempts }) => attempts[0].findings)).toEqual([]);
  expect(await site.swarm(['land'])).toMatchObject({ exitCode: 0 });
  expect(servers(site)).toEqual([]);
});

test('without a sandbox, services take turns, and never stand in for a server that is there already', async ({
  site,
}) => {
  withCli(site);
  site.configure({ sandbox: false, services: { redis: redis(await freePort()) }, checks: [useUp] });
  const script = (name) => `${useUp} >&2; sleep 1; cli get uses > ${name}; report ${name}`;
  const { tasks } = await site.json('run', ...['x', 'y'].map((name) => site.task(name, script(name), { attempts: 1 })));
  expect(tasks.map(({ name, commit }) => site.git('show', `${commit}:${name}`))).toEqual(['1', '1']);
  expect(tasks.map(({ commit }) => site.changed(commit))).toEqual([['x'], ['y']]);

  const { port, close } = await listener();
  site.closers.push(close);
  for (const sandbox of [false, true]) {
    site.configure({ sandbox, services: { redis: { ...redis(port), port } } });
    expect(await site.run('report')).toMatchObject({
      reason: 'setup_failed',
      cause: expect.stringContaining('another port'),
    });
  }
  expect((await site.swarm(['logs'])).stdout).toContain('Ready to accept connections');
});

test('a service that does not get ready blames no agent, excuses no check and catches no mutant', async ({ site }) => {
  site.configure({ services: { db: { run: 'echo no such role; sleep 300', ready: 'false', timeout: '1s' } } });
  const never = await site.run('tell ran');
  expect(outcomes(never)).toEqual(['setup_failed']);
  expect(never.cause).toMatch(/the service db was not ready after 1s.*no such role/);

  site.commit({ 'add.js': 'exports.add = (a, b) => {\n  return a;\n};\n' });
  const run = `node -e 'require("./add.js").add(1, 2)'; touch "$TMPDIR/up"; sleep 300`;
  site.configure({ services: [{ name: 'app', run, ready: 'test -e "$TMPDIR/up"' }], checks: ['true'], mutants: 1 });
  const honest = await site.run("echo 'exports.add = (a, b) => a + b;' > add.js; report add.js");
  expect(honest).toMatchObject({ state: 'completed', mutants: null });

  site.configure({ services: [{ name: 'app', run, ready: 'test -e "$TMPDIR/up"' }], checks: ['false'] });
  const broken = await site.run('echo "throw 7 * 6" > add.js; report add.js');
  expect(outcomes(broken)).toEqual(['setup_failed']);
  expect(broken.cause).toMatch(/the service app exited with 1 before it was ready.*42/);
});

test('a run in which a service dies neither passes nor proves anything', async ({ site }) => {
  const run = `until [ -e ${site.root}/signs/die ]; do sleep 0.05; done; rm ${site.root}/signs/die; echo out of memory; kill -9 $$`;
  site.program(
    'kill-db',
    `touch ${site.root}/signs/die; while [ -e ${site.root}/signs/die ]; do sleep 0.05; done; sleep 2`,
  );
  mkdirSync(join(site.root, 'signs'));
  const settings = { sandbox: { write: [join(site.root, 'signs')] }, services: { db: { run, ready: 'true' } } };
  site.configure({ ...settings, attempts: 1, checks: ['test -e new || { kill-db; false; }'] });
  expect(await site.run('echo 1 > new; report new')).toMatchObject({ state: 'completed', proof: 'checked' });

  site.configure({ ...settings, attempts: 1, checks: ['test ! -e new || kill-db'] });
  const task = await site.run('echo 2 > new; report new');
  expect(task.cause).toContain('lost the service db, which was killed by SIGKILL');
  expect(read(task.handoffFile)).toContain('out of memory');

  site.configure({ ...settings, checks: ['kill-db'] });
  expect(outcomes(await site.run('echo 3 > new; report new'))).toEqual(['setup_failed']);
});

test.for([true, false])(
  'a service dies with a killed worker, also as a daemon (sandbox: %s)',
  async (sandbox, { site }) => {
    const port = await freePort();
    site.configure({
      sandbox,
      services: { redis: { run: `redis-server --port ${port} --daemonize yes --pidfile ""`, port } },
    });
    await site.swarm(['submit', '--no-start', site.task('job', 'tell up; sleep 300')]);
    const worker = site.worker();
    await site.told('up');
    expect(servers(site)).toHaveLength(process.platform === 'linux' ? 1 : 0);
    worker.kill('SIGKILL');
    await eventually(() => servers(site).length === 0, 'the service to end');
  },
);

test('a check that fails beside others is run again alone, and one that fails alone is the agent’s fault', async ({
  site,
}) => {
  // Each first run waits for the others, and then fails for their company. So does a rerun that has any.
  const names = ['x', 'y', 'bad'];
  site.program(
    'fragile',
    `test -e new || exit 0
    cd ${site.root}; touch "running.$$"; trap 'rm "running.$$"' EXIT
    if mkdir "first.$SWARM_TASK_ID"; then until [ "$(ls -d first.* | wc -l)" = 3 ]; do sleep 0.05; done; sleep 0.5; exit 1; fi
    for _ in 1 2 3 4 5; do [ "$(ls running.* | wc -l)" = 1 ] || exit 1; sleep 0.1; done
    ! grep bad "$OLDPWD/new"`,
  );
  const setup = `cd ${site.root}; touch running.$$; sleep 0.2; rm running.$$`;
  site.configure({ sandbox: false, setup, checks: ['fragile'] });
  const files = names.map((name) => site.task(name, `echo ${name} > new; report new`, { attempts: 1 }));
  const { tasks } = await site.json('run', ...files);
  const seen = tasks.map(({ name, state, attempts: [first] }) => [name, state, codes(first), codes(first, 'warning')]);
  expect(seen.sort()).toEqual([
    ['bad', 'failed', ['check_failed'], []],
    ['x', 'completed', [], ['flaky']],
    ['y', 'completed', [], ['flaky']],
  ]);
});
