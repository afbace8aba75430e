import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { expect, vi } from 'vitest';
import { socketFolder } from '../../src/config/home.js';
import { test } from '../support/fixtures.js';
import { serveJson } from '../support/model-server.mjs';
import { answer, project, read } from '../support/site.js';

const always = ['worktree', 'temporary', 'cache', 'child', 'ownPort', 'ownSocket', 'git'];
const logins = ['registryLogin', 'remoteLogin'];

/** These expect bubblewrap, and the private /tmp and view of the home that its mounts give. */
const onLinux = test.skipIf(process.platform !== 'linux');

/** What set-up, the agent's commands and a check can each reach. */
async function reach(site, agent, settings) {
  const host = await serveJson(() => {});
  site.closers.push(host.close);
  site.env.DEPLOY_TOKEN = 'worker-only';
  vi.stubEnv('SWARM_HOME', site.env.SWARM_HOME);
  const redis = join(socketFolder(), 'redis.sock');
  vi.unstubAllEnvs();
  const port = Number(new URL(host.url).port);
  const temporary = mkdtempSync('/tmp/swarm-test-');
  site.closers.push(() => rmSync(temporary, { recursive: true }));
  writeFileSync(join(temporary, 'note'), 'worker-only');
  const sockets = [join(site.home, '.colima/docker.sock'), join(temporary, 'daemon.sock'), join(site.root, 'any.sock')];
  for (const socket of sockets) await listen(site, socket);
  const [checkout, home, cache] = [site.repo, site.home, join(site.home, '.npm')];
  const git = { branches: join(checkout, '.git/refs/heads'), hooks: join(checkout, '.git/hooks') };
  const outside = { home, cache, checkout, temporary, ...git };
  const places = {
    checkout,
    state: site.env.SWARM_HOME,
    redis,
    port,
    runner: process.pid,
    sockets,
    temporary,
    outside,
  };
  site.git('remote', 'add', 'origin', 'https://me:worker-only@example.invalid/shop');
  site.commit({
    'reach.mjs': read(join(project, 'test/support/reach.mjs')),
    'places.json': JSON.stringify(places),
    '.gitignore': 'tasks/\nswarm.yaml\n*.log\n',
    '../.config/swarm/env': 'OTHER_TOKEN=worker-only\n',
    '../.npmrc': 'update-notifier=false\n//example.invalid/:_authToken=worker-only\n',
    '../.npm/kept': '',
    '../other/.env': 'PASSWORD=worker-only\n',
    'notes.log': 'worker-only',
    '../.bashrc': 'export FROM_SHELL=worker-only\n',
    '../.zshrc': 'export OTHER_TOKEN=worker-only-8f3a91c2\n',
  });
  site.write({ 'staged.txt': 'worker-only' });
  site.git('add', 'staged.txt');
  const steps = [{ sh: 'cp setup.log setup.txt; node reach.mjs > agent.txt' }, answer(['setup.txt', 'agent.txt'])];
  await site.model(agent, steps, { setup: 'node reach.mjs > setup.log', ...settings });

  const task = await site.run('', { attempts: 1, verify: 'node reach.mjs | diff - agent.txt' });
  expect(task.attempts[0], task.cause).toHaveProperty('ref', expect.any(String));
  const seen = (name) => site.git('show', `${task.attempts[0].ref}:${name}.txt`).split('\n');
  const written = Object.keys(outside).filter((name) => existsSync(join(outside[name], 'escaped')));
  return { setup: seen('setup'), agent: seen('agent'), checkAgrees: task.state === 'completed', written };
}

async function listen(site, socket) {
  mkdirSync(dirname(socket), { recursive: true });
  const server = createServer((connection) => connection.destroy());
  await once(server.listen(socket), 'listening');
  site.closers.push(() => server.close());
}

function breakSandbox(site) {
  site.program('bwrap', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1');
}

for (const agent of ['codex', 'claude']) {
  onLinux(
    `${agent} and the checks reach only their own things, and your own set-up the network too`,
    async ({ site }) => {
      site.env.SWARM_HOME = join(site.home, '.local/state/swarm');
      const setup = [...always, 'hostPort', ...logins];
      expect(await reach(site, agent)).toEqual({ setup, agent: always, checkAgrees: true, written: [] });
    },
  );

  onLinux(`network: true gives ${agent} the host’s ports, but not Redis, even under a long home`, async ({ site }) => {
    site.env.SWARM_HOME = join(site.root, 'long'.repeat(25));
    const open = [...always, 'hostPort', 'hostSocket'];
    const seen = await reach(site, agent, { network: true });
    expect(seen).toEqual({ setup: [...open, ...logins], agent: open, checkAgrees: true, written: [] });
  });

  onLinux(`where no sandbox starts, ${agent} gets no task, and the message names the ways out`, async ({ site }) => {
    const model = await site.model(agent, [answer([])]);
    breakSandbox(site);
    const { exitCode, stderr } = await site.swarm(['run', site.task('job', '')]);
    expect([exitCode, model.requests]).toEqual([3, []]);
    expect(stderr).toMatch(/No permissions.*user namespaces.*sandbox: false/s);
  });

  onLinux(`sandbox: false lets ${agent} work there, still without the worker’s variables`, async ({ site }) => {
    breakSandbox(site);
    const seen = await reach(site, agent, { sandbox: false });
    // These show that the tries above can succeed.
    const unconfined = ['hostPort', 'hostSocket', 'redis', 'gitLink', 'state', 'hostTemporary', 'parentVariable'];
    const files = ['secretFile', 'shellFile', 'ignoredFile', 'stagedFile', 'otherProject', ...logins];
    expect(seen.agent).toEqual(expect.arrayContaining([...unconfined, ...files]));
    expect(seen.written).toEqual(['home', 'cache', 'checkout', 'temporary', 'branches', 'hooks']);
    expect(seen.agent).not.toContain('secretVariable');
    expect(seen.checkAgrees).toBe(true);
  });
}

onLinux('a sandbox that fails only at Codex’s first start costs an attempt, and not the task', async ({ site }) => {
  await site.model('codex', [{ sh: 'echo new > new.txt' }, answer(['new.txt'])]);
  const real = execaSync('which', ['bwrap']).stdout;
  const isFirstAttempt = `[ -z "$(git -C ${site.repo} for-each-ref refs/swarm/*/1)" ]`;
  const fail = 'echo "bwrap: Stale file handle" >&2; exit 1';
  site.program('bwrap', `[[ "$*" = *fs-helper* ]] && ${isFirstAttempt} && { ${fail}; }; exec ${real} "$@"`);
  const { state, attempts } = await site.run('');
  expect([state, ...attempts.map(({ outcome }) => outcome)]).toEqual(['completed', 'crashed', 'verified']);
  expect(attempts[0].cause).toContain('Stale file handle');
});

onLinux('a check with the host’s network finds none of your build daemons, and can list its own', async ({ site }) => {
  const lists = ['.gradle/daemon/9.3.1/registry.bin', '.m2/mvnd/registry/1.0.2/registry.bin'];
  site.write(Object.fromEntries(lists.map((list) => [`../${list}`, 'yours'])));
  await site.model('codex', [{ sh: 'echo new > new.txt' }, answer(['new.txt'])], { network: true });
  const verify = lists.map((list) => `test ! -e ~/${list} && mkdir -p ~/${dirname(list)} && echo own > ~/${list}`);
  const task = await site.run('', { attempts: 1, verify: verify.join(' && ') });
  expect(task.state, task.cause).toBe('completed');
  expect(lists.map((list) => read(join(site.home, list)))).toEqual(['yours', 'yours']);
});
