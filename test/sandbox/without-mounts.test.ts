import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { expect, onTestFinished, test, vi } from 'vitest';
import { aroundShown } from '../../src/agents/codex/sandbox.js';
import { allowedEnvironment } from '../../src/process/environment.js';
import { ownCargoTarget, redirectCaches } from '../../src/sandbox/caches.js';
import { findLinkToCheckout, repointCopies, repointVariables } from '../../src/sandbox/checkout-links.js';
import { credentials, privateFiles, settingsFiles, withoutSecrets } from '../../src/sandbox/logins.js';
import { nearest } from '../../src/sandbox/policy.js';
import { listeningPorts, seatbeltArguments } from '../../src/sandbox/seatbelt.js';

function folders(...names) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'swarm-portable-')));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  return names.map((name) => mkdirSync(join(root, name), { recursive: true }));
}

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

test('a macOS profile denies by default, holds no path as text, and closes the host’s ports but the proxy’s', () => {
  const odd = '/w/a") (allow default';
  const netstat = `tcp4  0  0  127.0.0.1.6379  *.*  LISTEN\ntcp46  0  0  *.4000  *.*  LISTEN\ntcp4  0  0  127.0.0.1.5000  127.0.0.1.6379  ESTABLISHED`;
  const paths = [
    [odd, 'write'],
    [`${odd}/b/key`, 'deny'],
  ];
  const [, profile, ...rest] = seatbeltArguments({ paths, network: false, sockets: ['/s'], ports: [4000] }, () =>
    listeningPorts(netstat),
  );
  const values = Object.fromEntries(rest.map((arg) => arg.split('=')));
  const named = (rule) =>
    [...profile.matchAll(new RegExp(`${rule} \\(param "(P\\d+)"`, 'g'))].map(([, key]) => values[key]);
  expect(profile).toMatch(/^\(version 1\) \(deny default\)/);
  expect(profile).not.toMatch(/allow default|launchservices|lsopen|appleevent|SecurityServer|remote ip "\*/);
  expect(profile.split('(').length).toBe(profile.split(')').length);
  expect(profile.match(/deny network-outbound.*/g)).toEqual(['deny network-outbound (remote ip "localhost:6379"))']);
  expect(named('remote unix-socket \\(subpath')).toEqual(['/s']);
  expect(named('file-write-unlink \\(literal')).toEqual([`${odd}/b`, odd]);
});

test('redirected caches keep the user’s settings, and follow no link that set-up left', () => {
  const [home, scratch, downloads, other] = folders('home', 'scratch', 'downloads', 'other');
  vi.stubEnv('CARGO_HOME', join(home, 'cargo'));
  vi.stubEnv('GRADLE_USER_HOME', join(home, 'gradle'));
  write(join(home, 'cargo/config.toml'), 'cargo');
  write(join(home, 'gradle/gradle.properties'), 'gradle');
  for (const name of ['gradle-8/bin/gradle', 'a.zip.lck', 'a.zip.ok'])
    write(join(downloads, 'gradle/wrapper/dists/a/1', name), '');
  symlinkSync(other, join(downloads, 'cargo'));
  const env = redirectCaches({ scratch, downloads, mayDownload: false });
  const { CARGO_HOME } = redirectCaches({ scratch, downloads, mayDownload: true });
  expect(readFileSync(join(CARGO_HOME, 'config.toml'), 'utf8')).toBe('cargo');
  expect(readFileSync(join(env.GRADLE_USER_HOME, 'gradle.properties'), 'utf8')).toBe('gradle');
  expect(readdirSync(join(env.GRADLE_USER_HOME, 'wrapper/dists/a/1'))).toEqual(['a.zip.ok', 'gradle-8']);
  expect(readdirSync(other)).toEqual([]);
});

test('a command that cannot download reads the user’s cache of each tool that set-up did not use', () => {
  const [gradle, scratch, downloads] = folders('gradle', 'scratch', 'downloads');
  vi.stubEnv('GRADLE_USER_HOME', gradle);
  for (const path of ['caches/modules-2/a', 'wrapper/dists/a/1/a.zip.ok']) write(join(gradle, path), '');
  write(join(downloads, 'corepack/v1/pnpm'), '');
  const env = redirectCaches({ scratch, downloads, mayDownload: false });
  expect(env).toMatchObject({
    COREPACK_HOME: join(downloads, 'corepack'),
    GRADLE_RO_DEP_CACHE: join(gradle, 'caches'),
  });
  expect(readdirSync(join(env.GRADLE_USER_HOME, 'wrapper/dists/a/1'))).toEqual(['a.zip.ok']);
  expect(JSON.stringify(env).match(/CARGO_HOME|GOMODCACHE|PNPM_HOME|maven\.repo/g)).toBeNull();
});

test('redirected caches replace none of the Java options that `env` passes on', () => {
  const [scratch, downloads] = folders('scratch', 'downloads');
  const given = { JAVA_TOOL_OPTIONS: '-Dfile.encoding=UTF-8', GRADLE_OPTS: '-Xmx4g' };
  const env = { ...given, ...redirectCaches({ scratch, downloads, mayDownload: false }, given) };
  expect(env).toMatchObject({ ...given, _JAVA_OPTIONS: expect.stringContaining(`-Djava.io.tmpdir=${scratch}`) });
});

test.for([
  ['.local/share/fish/fish_history', '- cmd: ls'],
  ['.config/fish/config.fish', 'set -gx DEPLOY_TOKEN made-up-8f3a91c2'],
  ['.bash_aliases', 'export DEPLOY_TOKEN=made-up-8f3a91c2'],
  ['.zlogin', 'export DEPLOY_TOKEN=made-up-8f3a91c2'],
])('the shell’s %s is hidden', ([path, text]) => {
  const [home] = folders('home');
  vi.stubEnv('HOME', home);
  vi.stubEnv('XDG_CONFIG_HOME', '');
  write(join(home, path), text);
  expect(credentials().filter((hidden) => join(home, path).startsWith(hidden))).toHaveLength(1);
});

test('a dotfile that only its owner may read is taken for a login, unless all are like that', async () => {
  const [home] = folders('home');
  vi.stubEnv('HOME', home);
  const logins = ['.config/tool/token', '.terraform.d/credentials.json', '.vault-token'];
  const modes = { '.gitconfig': 0o644, '.npmrc': 0o600, '.tool/run': 0o700, '.tool/env': 0o644, 'notes.txt': 0o600 };
  for (const [path, mode] of [...Object.entries(modes), ...logins.map((path) => [path, 0o600])]) {
    write(join(home, path), 'x');
    chmodSync(join(home, path), mode);
  }
  expect((await privateFiles()).sort()).toEqual(logins.map((path) => join(home, path)));
  chmodSync(join(home, '.gitconfig'), 0o600);
  expect(await privateFiles()).toEqual([]);
});

test('a moved Gradle home is used without its logins, and a Cargo target that all projects share is not', () => {
  const [cargo, gradle] = folders('cargo', 'gradle');
  vi.stubEnv('CARGO_HOME', cargo);
  vi.stubEnv('GRADLE_USER_HOME', gradle);
  expect(allowedEnvironment([]).GRADLE_USER_HOME).toBe(gradle);
  expect(settingsFiles()).toContain(join(gradle, 'gradle.properties'));
  write(join(cargo, 'config.toml'), '[build]\n# target-dir = "/builds"\n');
  expect(ownCargoTarget('/own')).toEqual({});
  write(join(cargo, 'config.toml'), '[build]\ntarget-dir = "/builds"\n');
  expect(ownCargoTarget('/own')).toEqual({ CARGO_TARGET_DIR: '/own/cargo-target' });
});

test.for(['madeUp', '\r\n  made up\r\n', '<![CDATA[made<up]]>'])(
  'Maven’s settings lose the login %j, and no tag',
  (login) => {
    const file = join(folders('m2')[0], 'settings.xml');
    const settings = (secret) =>
      `<servers><server>\n<id>a</id><password>${secret}</password></server>\n<server><name>Private-Token</name><value>${secret}</value></server></servers>`;
    write(file, settings(login));
    expect(withoutSecrets(file)).toBe(settings(''));
  },
);

test('for Codex on macOS no folder above a shown path is denied, and all beside it is, later worktrees too', () => {
  const [state, trees, worktree] = folders('my [1]', 'my [1]/trees', 'my [1]/trees/12', 'my [1]/logs');
  const [shop, , objects] = folders('shop', 'shop/.git', 'shop/.git/objects');
  for (const file of ['.env', '.git/index']) write(join(shop, file), '');
  symlinkSync(worktree, join(shop, 'link'));
  const given = [
    [state, 'deny'],
    [shop, 'deny'],
    [worktree, 'write'],
    [objects, 'read'],
  ];
  const rules = aroundShown(given, worktree);
  const isDenied = (path) =>
    nearest(new Map(rules), path) === 'deny' ||
    rules.some(([pattern]) => pattern.endsWith('**') && picomatch.isMatch(path, pattern, { posix: true }));
  const open = [state, trees, worktree, `${worktree}/a`, shop, `${shop}/.git`, `${shop}/link`, `${objects}/a`];
  const others = ['1', '2', '13', '120', '12.aside'].map((name) => `${trees}/${name}/a`);
  const closed = [...others, `${state}/logs/a`, `${shop}/.env`, `${shop}/.git/index`];
  expect([...open, ...closed].filter(isDenied)).toEqual(closed);
  expect(rules).toEqual(expect.arrayContaining(given.slice(2)));
});

test('a copied virtual environment is made to import the worktree, and one that is not copied is named', async () => {
  const [checkout, worktree, neighbour] = folders('my app', 'worktree', 'my app-2');
  const venv = join(checkout, '.venv');
  execFileSync('python3', ['-m', 'venv', '--without-pip', venv]);
  const site = join(venv, 'lib', readdirSync(join(venv, 'lib'))[0], 'site-packages');
  write(join(site, 'app.pth'), `${neighbour}\n${checkout}/src\n`);
  for (const root of [checkout, worktree]) write(join(root, 'src/app.py'), 'print(__file__)');
  const env = { PATH: `${venv}/bin:/usr/bin`, VIRTUAL_ENV: venv };
  const search = { worktree, checkout, env, folders: [] };
  expect(await findLinkToCheckout(search)).toBe(`${site}/app.pth leads to ${checkout}/src`);

  symlinkSync(join(checkout, 'src'), join(venv, 'linked'));
  cpSync(venv, join(worktree, '.venv'), { recursive: true, verbatimSymlinks: true });
  const copied = { ...search, folders: ['.venv'] };
  await repointCopies(copied);
  const moved = repointVariables(copied);
  expect(execFileSync('python', ['-c', 'import app'], { env: moved, encoding: 'utf8' })).toBe(
    `${worktree}/src/app.py\n`,
  );
  expect(readFileSync(join(site.replace(checkout, worktree), 'app.pth'), 'utf8')).toContain(`${neighbour}\n`);
  expect(await findLinkToCheckout({ ...copied, env: moved })).toBeUndefined();
  expect(await findLinkToCheckout({ ...copied, env: { PYTHONPATH: checkout } })).toContain('PYTHONPATH');
  const onPath = { ...search, env: { PATH: `/usr/bin:${checkout}/src` } };
  expect(await findLinkToCheckout(onPath)).toBeUndefined();
  expect(await findLinkToCheckout({ ...onPath, visible: true })).toContain('PATH');
  symlinkSync('../../my app/src', join(worktree, '.venv/relative'));
  expect(await findLinkToCheckout({ ...copied, env: moved })).toBe(`.venv/relative leads to ${checkout}/src`);
});
