import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { execa } from 'execa';
import { afterEach, expect, vi } from 'vitest';
import { openGate } from '../../src/sandbox/registries/gate.js';
import { makeCertificate } from '../../src/sandbox/registries/login-relay.js';
import { readRegistryConfig } from '../../src/sandbox/registries/user-config.js';
import { test as anywhere } from '../support/fixtures.js';
import { privateRegistry, serve } from '../support/registry.js';
import { read } from '../support/site.js';

const test = anywhere.skipIf(process.platform !== 'linux');
afterEach(() => vi.unstubAllEnvs());

/** Makes the site's home, with these files, and these variables all the configuration that the user has. */
function configure(site, files, env = {}) {
  for (const name of Object.keys(process.env))
    if (/proxy|^(npm|pip|uv|yarn|cargo|corepack|xdg)_/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: site.home, ...env })) vi.stubEnv(name, value);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(site.home, path)), { recursive: true });
    writeFileSync(join(site.home, path), text);
  }
}

/** A gate, and a shell behind it that sees nothing of the site but `work` and the socket. */
async function behindGate(site, hosts = []) {
  const gate = await openGate({ checkout: site.repo, hosts, folder: join(site.root, 'long'.repeat(30)) });
  site.closers.push(gate.close);
  const work = join(site.root, 'work');
  mkdirSync(work);
  const bwrap = [
    ...'--unshare-net --unshare-pid --die-with-parent --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp'.split(' '),
    ...['--tmpfs', site.root, '--bind', work, work, '--ro-bind', gate.socket, gate.socket, '--chdir', work],
  ];
  const env = { PATH: process.env.PATH, HOME: site.home };
  const sh = (script) =>
    execa('bwrap', [...bwrap, ...gate.wrap(['sh', '-ec', script])], {
      env,
      extendEnv: false,
      reject: false,
      all: true,
    });
  return { gate, work, sh };
}

for (const scheme of ['http', 'https']) {
  test(`npm installs from a private ${scheme} registry, and never sees the token`, async ({ site }) => {
    const tls = scheme === 'https' ? await makeCertificate(['127.0.0.1']) : undefined;
    const registry = await privateRegistry(site, tls);
    configure(site, {
      '.npmrc': registry.npmrc + (tls ? 'cafile=~/ca.pem\n' : ''),
      'ca.pem': [...rootCertificates, tls?.cert].join('\n'),
    });
    const { gate, work, sh } = await behindGate(site);
    const { all } = await sh(`echo {} > package.json; npm install @shop/answer; node -p 'require("@shop/answer")'
      env; cat /tmp/swarm-gate-*/* /proc/$PPID/cmdline`);
    expect(all).toMatch(/^42$/m);
    expect(all + JSON.stringify(gate.env)).not.toContain(registry.token);
    expect(read(join(work, 'package-lock.json'))).toContain(registry.tarball);

    const status = (args) => `curl -sk -w '%{http_code} ' -o /dev/null ${args}`;
    const [name, account] = [`${registry.url}/@shop%2fanswer`, `${registry.url}/-/npm/v1/tokens`];
    const asked = [name, `--noproxy '' ${name}`, `-X PUT ${name}`, `--noproxy '' -X PUT ${name}`, account];
    expect((await sh(asked.map(status).join('\n'))).all).toBe('200 200 401 401 401 ');
  });
}

test('a command reaches listed hosts and its own servers, and no other', async ({ site }) => {
  const [listed, other] = await Promise.all([1, 2].map(() => serve(site, (_, response) => response.end('listed'))));
  configure(site, {});
  const { gate, sh } = await behindGate(site, [listed.host]);
  const { stdout } = await sh(`curl -s ${listed.url}; echo
    curl -s ${other.url} || echo unreachable
    curl -s --noproxy '' ${other.url}
    curl -s --noproxy '' --proxytunnel ${other.url} || echo no tunnel
    node -e 'http.createServer((_, r) => r.end("own")).listen(8123, () => child_process.exec("curl -s localhost:8123", (_, out) => (console.log(out), process.exit())))'`);
  expect(stdout.split('\n')).toEqual(['listed', 'unreachable', expect.stringContaining('refused'), 'no tunnel', 'own']);
  expect([other.requests, gate.refused()]).toEqual([[], [other.host]]);
  expect([(await sh('exit 7')).exitCode, (await sh('kill -TERM $$')).exitCode]).toEqual([7, 143]);
  await site.closers.pop()();
  expect(existsSync(gate.socket)).toBe(false);
});

test("the gate goes through the user's proxy, whose password the command does not get", async ({ site }) => {
  const registry = await privateRegistry(site, await makeCertificate(['npm.shop.test']));
  const upstream = await serve(site, ({ url }, response) => response.end(url));
  upstream.server.on('connect', (_, near) => {
    const far = connect(registry.server.address().port, '127.0.0.1');
    near.write('HTTP/1.1 200 OK\r\n\r\n');
    near
      .on('error', () => {})
      .pipe(far.on('error', () => {}))
      .pipe(near);
  });
  const proxy = `http://me:proxyPassword@${upstream.host}`;
  const npmrc = `registry=https://npm.shop.test/\n//npm.shop.test/:_authToken=\${TOKEN}\nstrict-ssl=false\n`;
  const machine = { npm_config_globalconfig: join(site.home, 'npmrc') };
  const files = { '.npmrc': npmrc, npmrc: 'cafile=~/ca.pem', 'ca.pem': rootCertificates[0] };
  configure(site, files, { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, TOKEN: registry.token, ...machine });
  const { sh } = await behindGate(site, ['*.files.test']);
  const { all } = await sh(`curl -s http://a.files.test/x; echo; curl -s http://afiles.test/x
    npm view @shop/answer version --strict-ssl --no-update-notifier --fetch-retries 0; env`);
  expect(all).toMatch(/^http:\/\/a.files.test\/x\nswarm refused afiles.test.*\n1\.0\.0\n/);
  expect(all).not.toContain('proxyPassword');
  expect(upstream.requests).toMatchObject([{ 'proxy-authorization': `Basic ${btoa('me:proxyPassword')}` }]);
});

anywhere("the registries are those that the user's configuration and lock files name", async ({ site }) => {
  configure(site, {});
  const everyones = (await readRegistryConfig(site.repo)).hosts;
  configure(
    site,
    {
      '.npmrc':
        '\ufeffregistry=https://npm.test/\r\n# registry=https://old.test\r\ninit-author-url=https://me.test\r\n',
      '.config/pip/pip.conf':
        '[global]\nindex-url = https://me:secret@pip.test/simple\nextra-index-url =\n  https://pip2.test\n',
      '.cargo/config.toml': '[source.mirror]\nregistry = "sparse+https://cargo.test/index/"\n',
      '.m2/settings.xml':
        '<settings xmlns="http://xml.test"><!-- <url>http://old.test</url> --><url>https://maven.test:8443/m</url>',
    },
    { GOPROXY: 'https://me:secret@go.test,direct' },
  );
  const dep = { resolved: 'https://locked.test/a.tgz', funding: { url: 'https://funding.test' } };
  site.commit({
    'web/package-lock.json': JSON.stringify({ packages: { dep } }, null, 2),
    'yarn.lock': 'a@1:\n  resolved "https://yarn.test/a.tgz#1"\n',
    'uv.lock': 'source = { registry = "https://uv.test/simple" }\n',
    'Cargo.lock': 'source = "registry+https://github.com/rust-lang/crates.io-index"\n',
  });
  const own = (await readRegistryConfig(site.repo)).hosts.filter((host) => !everyones.includes(host));
  expect(own.sort().join(' ')).toBe(
    'cargo.test go.test locked.test maven.test:8443 npm.test pip.test pip2.test uv.test yarn.test',
  );
  const gate = await openGate({ checkout: site.repo, hosts: [], folder: site.root });
  await gate.close();
  expect(gate.env).toMatchObject({
    npm_config_registry: 'https://npm.test/',
    PIP_INDEX_URL: 'https://pip.test/simple',
    GOPROXY: 'https://go.test,direct',
  });
});
