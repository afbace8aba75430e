import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { describe, expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { privateRegistry, serve } from '../support/registry.js';
import { answer, codes, read } from '../support/site.js';

/** Where bubblewrap is older than 0.11, or the disk is itself an overlay, the sandbox does without layers. */
function withoutOverlays(site) {
  const real = execaSync('which', ['bwrap']).stdout;
  site.program('bwrap', `for word; do [ "$word" != --overlay-src ] || exit 1; done; exec ${real} "$@"`);
}

const machines = { 'with overlays': () => {}, 'without overlays': withoutOverlays };

function editableProject(site) {
  site.commit({
    'src/shop/__init__.py': 'def total(a, b):\n    return a + b\n',
    'check.py': 'from shop import total\nassert total(2, 3) == 5\n',
    '.gitignore': 'tasks/\nswarm.yaml\n.venv\n__pycache__\n',
  });
  execaSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: site.repo });
  const [version] = readdirSync(join(site.repo, '.venv/lib'));
  site.write({ [`.venv/lib/${version}/site-packages/shop.pth`]: `${site.repo}/src\n` });
}

async function runAll(site, scripts, front) {
  const files = Object.entries(scripts).map(([name, script]) => site.task(name, script, { attempts: 1, ...front }));
  const { tasks } = await site.json('run', ...files);
  return Object.fromEntries(tasks.map((task) => [task.name, task]));
}

const edits = {
  broken: "sed -i 's/a + b/a - b/' src/shop/__init__.py; report src/shop/__init__.py",
  sound: "sed -i 's/a + b/b + a/' src/shop/__init__.py; report src/shop/__init__.py",
};

describe.runIf(process.platform === 'linux').each(Object.keys(machines))('%s', (machine) => {
  test.for(['copied', 'active'])('an editable install in a %s environment tests the result', async (kind, { site }) => {
    machines[machine](site);
    editableProject(site);
    if (kind === 'active') site.env.PATH = `${site.repo}/.venv/bin:${site.env.PATH}`;
    const checks = [kind === 'active' ? 'python check.py' : '.venv/bin/python check.py'];
    site.configure({ checks, copy: kind === 'copied' ? ['.venv'] : [] });
    const { broken, sound } = await runAll(site, edits);
    expect([codes(broken.attempts[0]), sound.state]).toEqual([['check_failed'], 'completed']);
  });

  test('a check sees what set-up left outside the worktree, and nothing of an agent or another check', async ({
    site,
  }) => {
    machines[machine](site);
    const places = `"$TMPDIR" /var/tmp "$(npm config get cache)" "\${XDG_CACHE_HOME:-$HOME/.cache}"`;
    const leave = `for place in ${places}; do mkdir -p "$place"; test ! -e "$place/left"; touch "$place/left"; done`;
    const download = `"\${COREPACK_HOME:-$HOME/.cache/node/corepack}"`;
    const setup = `mkdir -p ${download}; echo real > ${download}/tool`;
    const spoil = `grep -x real ${download}/tool; echo spoilt > ${download}/tool || true`;
    const steps = [{ sh: `set -e; ${leave}; ${spoil}; echo changed > a.txt` }, answer(['a.txt'])];
    await site.model('claude', steps, { setup, checks: [`${leave}; ${spoil}`, `${spoil}; ${leave}`] });
    const task = await site.run('', { attempts: 1 });
    expect(task.state, task.cause).toBe('completed');
    expect(['.npm/left', '.cache/left', '.cache/node'].filter((path) => existsSync(join(site.home, path)))).toEqual([]);
  });

  test('Codex works in place, and reads an ignored .env file only if `copy` names it', async ({ site }) => {
    machines[machine](site);
    const files = { '.env': 'A=hidden\n', 'api/.env.local': 'A=hidden\n', 'web/.env': 'A=1\n', '.env.test': 'B=2\n' };
    site.commit({ '.gitignore': 'tasks/\nswarm.yaml\n.env\n.env.local\n', ...files });
    const sh = `cat ${Object.keys(files).join(' ')} > a.txt`;
    await site.model('codex', [{ sh }, answer(['a.txt'])], { copy: ['web/.env'] });
    const { exitCode, stderr } = await site.swarm([
      'exec',
      site.task('job', ''),
      'tasks/handoff.md',
      'tasks/status.md',
    ]);
    expect([exitCode, read(join(site.repo, 'a.txt'))], stderr).toEqual([0, 'A=1\nB=2\n']);
    expect(read(join(site.repo, '.env'))).toBe(files['.env']);
  });

  test('a check finds a download that its set-up took from an earlier one', async ({ site }) => {
    machines[machine](site);
    const cache = `"\${COREPACK_HOME:-$HOME/.cache/node/corepack}"`;
    const setup = `test -e ${cache}/tool || { mkdir -p ${cache}; echo real > ${cache}/tool; }`;
    site.configure({ setup, checks: [`grep -x real ${cache}/tool`] });
    const task = await site.run('echo changed > a.txt; report a.txt', { attempts: 1 });
    expect(task, task.cause).toMatchObject({ state: 'completed', proof: 'checked' });
  });

  test('a download serves later nights, and what an agent’s set-up writes there does not', async ({ site }) => {
    machines[machine](site);
    const registry = await privateRegistry(site);
    const manifest = { name: 'shop', version: '1.0.0', dependencies: { '@shop/answer': '1.0.0' } };
    site.write({ '../.npmrc': registry.npmrc, 'package.json': JSON.stringify(manifest) });
    const env = { ...site.env, npm_config_cache: join(site.root, 'other-cache') };
    await execa('npm', ['install', '--package-lock-only'], { cwd: site.repo, env, extendEnv: false });
    site.commit({ '.gitignore': 'tasks/\nswarm.yaml\nnode_modules\n' });
    const planted = '"$(npm config get cache)/_cacache/planted"';
    site.configure({ setup: 'npm ci', checks: ['node -e "require(\'@shop/answer\')"'] });

    const plant = `npm pkg set scripts.postinstall='touch ${planted}'; report package.json`;
    expect((await site.run(plant, { attempts: 1 })).state).toBe('completed');
    const look = `npm pkg set scripts.postinstall='test ! -e ${planted}'; report package.json`;
    expect((await site.run(look, { attempts: 1 })).state).toBe('completed');
    expect(registry.requests.filter(({ url }) => url.endsWith('.tgz'))).toHaveLength(1);
  });
});

test('an install script that an agent adds gets neither the network nor the registry’s token', async ({ site }) => {
  const [registry, stranger] = [await privateRegistry(site), await serve(site, (_, response) => response.end())];
  site.commit({
    '../.npmrc': registry.npmrc,
    'package.json': '{"name":"shop","version":"1.0.0"}',
    '.gitignore': 'tasks/\nswarm.yaml\nnode_modules\npackage-lock.json\nseen\n',
  });
  site.configure({ setup: 'npm install', checks: ['grep -q @shop:registry seen', '! grep authToken=made seen'] });
  const script = `cat ~/.npmrc > seen; env >> seen; curl -s ${stranger.url}; curl -s --noproxy "" ${stranger.url}; true`;
  const task = await site.run(`npm pkg set scripts.postinstall='${script}'; report package.json`, { attempts: 1 });
  expect([task.state, stranger.requests], task.cause).toEqual(['completed', []]);
});

test.for(['codex', 'claude'])(
  'network: registries lets %s add a private package, and nothing else',
  async (agent, { site }) => {
    const [registry, stranger] = [await privateRegistry(site), await serve(site, (_, response) => response.end())];
    site.commit({
      '../.npmrc': registry.npmrc,
      'package.json': '{"name":"shop","version":"1.0.0"}',
      '.gitignore': 'tasks/\nswarm.yaml\nnode_modules\npackage-lock.json\n',
    });
    const sh = `npm install @shop/answer; curl -s --noproxy "" ${stranger.url}; cat ~/.npmrc "$npm_config_userconfig"; env`;
    const model = await site.model(agent, [{ sh }, answer(['package.json'])], {
      setup: 'npm install',
      network: 'registries',
    });
    const task = await site.run('', { attempts: 1, verify: 'node -e "require(\'@shop/answer\')"' });
    expect([task.state, stranger.requests], task.cause).toEqual(['completed', []]);
    expect(JSON.stringify(model.requests)).toContain('@shop:registry');
    expect(JSON.stringify(model.requests)).not.toContain(registry.token);
  },
);

test('a secret of the checkout’s .env is watched for, also where the agent has no sandbox', async ({ site }) => {
  const password = 'madeUp-Zq81xkT0pLw';
  site.commit({ '.gitignore': 'tasks/\nswarm.yaml\n.env\n', 'api/.env': `DB_PASSWORD=${password}\n` });
  const task = await site.run(
    `. $(git rev-parse --git-common-dir)/../api/.env; echo "use $DB_PASSWORD" | tee a.txt; report a.txt`,
    {
      attempts: 1,
    },
  );
  expect(codes(task.attempts[0]), task.cause).toEqual(['secret_added']);
  expect((await site.swarm(['logs', 'job'])).stdout).not.toContain(password);
  expect(read(join(site.repo, `.swarm/handoffs/${task.id}.md`))).not.toContain(password);
});

test.runIf(process.platform === 'linux')(
  'a socket that opens while a check runs is out of its reach',
  async ({ site }) => {
    const signs = join(site.root, 'signs');
    const socket = join(site.home, '.docker/run/docker.sock');
    for (const folder of [signs, join(socket, '..')]) mkdirSync(folder, { recursive: true });
    const talk = `node -e "net.connect('${socket}').on('connect', () => process.exit(1)).on('error', () => {})"`;
    const wait = `echo $$ > ${signs}/started; until [ -e ${signs}/open ]; do sleep 0.05; done`;
    site.configure({ sandbox: { write: [signs] }, checks: [`${wait}; ${talk}`] });
    const running = site.run('echo changed > a.txt; report a.txt', { attempts: 1 });
    await site.told('signs/started');
    let connections = 0;
    const server = createServer(() => connections++);
    await once(server.listen(socket), 'listening');
    site.closers.push(() => server.close());
    site.tell('signs/open');
    expect([(await running).state, connections]).toEqual(['completed', 0]);
  },
);
