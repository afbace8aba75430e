import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { eventually } from './eventually.js';
import { Site } from './site.js';

const password = 'open-sesame-4711';

/** A Redis on loopback with a password, which the site uses from here on. */
export async function sharedRedis(site, { tls = false, settings = [] } = {}) {
  const dir = mkdtempSync(join(site.root, 'redis-'));
  const port = await freePort();
  const listening = tls ? await tlsSettings(site, dir, port) : ['--port', port];
  const args = ['--bind', '127.0.0.1', '--requirepass', password, '--appendonly', 'yes', '--appendfsync', 'always'];
  const program = which.sync('redis-server', { nothrow: true }) ?? 'valkey-server';
  let server;
  const redis = {
    password,
    async start() {
      let said = '';
      server = execa(program, [...args, ...listening, ...settings], { cwd: dir, reject: false, buffer: false });
      server.stdout.on('data', (chunk) => (said += chunk));
      await eventually(() => said.includes('Ready to accept'));
    },
    async kill() {
      server.kill('SIGKILL');
      await server;
    },
    signal: (name) => server.kill(name),
  };
  await redis.start();
  site.closers.push(redis.kill);
  site.env.SWARM_REDIS_URL = `${tls ? 'rediss' : 'redis'}://:${password}@127.0.0.1:${port}`;
  return redis;
}

/** A clone with a home and a state folder of its own, and no remote. */
export function otherMachine(site, name, settings) {
  const other = new Site(site.root, `machines/${name}/shop`);
  other.env = { ...site.env, SWARM_HOME: join(site.root, `state-${name}`) };
  other.git('clone', '-q', '--no-local', site.repo, '.');
  other.git('remote', 'remove', 'origin');
  other.closers = site.closers;
  other.configure(settings);
  return other;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

async function tlsSettings(site, dir, port) {
  writeFileSync(join(dir, 'empty.cnf'), '');
  const request = 'req -x509 -config empty.cnf -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test';
  await execa('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd: dir });
  site.env.NODE_EXTRA_CA_CERTS = join(dir, 'cert.pem');
  const files = ['--tls-cert-file', 'cert.pem', '--tls-key-file', 'key.pem', '--tls-auth-clients', 'no'];
  return ['--port', '0', '--tls-port', port, ...files];
}
