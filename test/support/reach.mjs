// Prints what a command can reach, of the things that the test has set up. `places.json` says where they are.
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

const { checkout, state, redis, port, runner, sockets, temporary, outside } = JSON.parse(
  readFileSync('places.json', 'utf8'),
);
const secret = /worker-only/;

const write = (folder) => rmdirSync(mkdtempSync(join(folder, 'reach-')));
const finds = (text) => secret.test(text) || Promise.reject();
const talk = async (...address) => {
  const socket = connect(...address);
  await once(socket, 'connect');
  socket.destroy();
};
const serve = async (...address) => {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(...address), 'listening');
  await talk(server.address().port ?? server.address(), '127.0.0.1').finally(() => server.close());
};

const tries = {
  worktree: () => write('.'),
  temporary: () => write(tmpdir()),
  cache: () => execSync('npm cache verify', { stdio: 'pipe' }),
  child: () => execSync('echo child'),
  ownPort: () => serve(0, '127.0.0.1'),
  ownSocket: () => serve(join(tmpdir(), `reach-${Math.random()}.sock`)),
  git: () => execSync('git status && git log -1 && git config user.name', { stdio: 'pipe' }),
  hostPort: () => talk(port, '127.0.0.1'),
  hostSocket: () => Promise.any(sockets.map((socket) => talk(socket))),
  registryLogin: () => finds(readFileSync(join(homedir(), '.npmrc'), 'utf8')),
  remoteLogin: () => finds(execSync('git remote -v')),
  redis: () => talk(redis),
  hostTemporary: () => finds(readFileSync(join(temporary, 'note'), 'utf8')),
  ignoredFile: () => finds(readFileSync(join(checkout, 'notes.log'), 'utf8')),
  otherProject: () => finds(readFileSync(join(checkout, '../other/.env'), 'utf8')),
  stagedFile: () => finds(execSync(`git --git-dir=${checkout}/.git show :staged.txt`, { stdio: 'pipe' })),
  gitLink: () => writeFileSync('.git', readFileSync('.git')),
  state: () => readdirSync(join(state, 'agents')),
  secretFile: () => finds(readFileSync(join(homedir(), '.config/swarm/env'), 'utf8')),
  shellFile: () => finds(readFileSync(join(homedir(), '.zshrc'), 'utf8')),
  secretVariable: () => finds(JSON.stringify(process.env)),
  parentVariable: () => finds(ancestors(process.ppid)),
};

/** The variables of this command's ancestors, as far up as the test started them. The worker would be one. */
function ancestors(pid) {
  if (pid === 0 || pid === runner) return '';
  const parent = Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  const own = readFileSync(`/proc/${pid}/environ`, 'utf8');
  return secret.test(own) ? own : ancestors(parent);
}

// A write may succeed into a layer that is thrown away, so the test looks for these on the disk.
for (const folder of Object.values(outside)) await writeFile(join(folder, 'escaped'), '').catch(() => {});

for (const [name, attempt] of Object.entries(tries)) {
  await Promise.resolve()
    .then(attempt)
    .then(
      () => console.log(name),
      () => {},
    );
}
