import type { Service } from '../../config/settings.js';

interface RunnerOrder {
  services: Service[];
  /** The shell and its flags, as in `bash -e -c`. */
  shell: string[];
  /** Gets a socket, named by its number, for each port. Absent if the services are on the machine's own network. */
  sockets?: string;
}

/** A line that the runner prints on stdout. Any after the first tells of a service that has died. The services' output goes to stderr. */
export type RunnerReport = { ports: number[] } | { name: string; fault: string };

/** Starts the services in order, and stays alive. It is given as text, because the sandbox may hide swarm's own files. */
export function runnerCommand(order: RunnerOrder): string[] {
  return [process.execPath, '--input-type=commonjs', '-e', program, '--', JSON.stringify(order)];
}

const program = String.raw`
const [fs, net, { spawn }, { once }] = ['fs', 'net', 'child_process', 'events'].map((name) => require(name));
const { setTimeout: sleep } = require('timers/promises');
const { services, shell: [shell, ...flags], sockets } = JSON.parse(process.argv[1]);
const log = (text) => fs.writeSync(2, text);
const report = (what) => fs.writeSync(1, JSON.stringify(what) + '\n');

const start = (command, output) => spawn(shell, [...flags, command], { stdio: ['ignore', output, output] });
const ending = (child) =>
  once(child, 'exit').then(([code, signal]) => code !== 0 && (signal ? 'was killed by ' + signal : 'exited with ' + code));
const open = (port, host) => {
  const socket = net.connect({ port, host, allowHalfOpen: true, noDelay: true });
  return once(socket, 'connect').then(() => socket);
};
const connect = (port) => open(port, '127.0.0.1').catch(() => open(port, '::1'));
const answers = (port) => connect(port).then((socket) => !!socket.destroy(), () => false);

let areUp = false;
let lastSaid = '';
const passes = async (command) => {
  const child = start(command, 'pipe');
  let said = '';
  for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (lastSaid = said = (said + text).slice(-1000)));
  return !(await ending(child));
};

async function bringUp({ name, run, ready, port, setup, timeoutMs }) {
  const fail = (fault) => {
    log(lastSaid && '[' + name + '] ready: ' + lastSaid + '\n');
    report({ name, fault });
    process.exit(1);
  };
  const timer = setTimeout(fail, timeoutMs, 'was not ready after ' + timeoutMs / 1000 + 's');
  // The commands would use that other server, which may hold the user's own data.
  if (!sockets && (await (port ? answers(port) : passes(ready))))
    fail('cannot start, since something else on this machine answers in its place. Stop that, or use another port');
  lastSaid = '';
  log('[' + name + '] starting\n');
  let isUp = false;
  // One that exits with 0 has gone to the background.
  ending(start(run, 2)).then((how) => {
    if (!how) return;
    if (!isUp || !areUp) return fail(how + (isUp ? ' while the others started' : ' before it was ready'));
    log('[' + name + '] ' + how + '\n');
    report({ name, fault: how });
  });
  for (let pause = 25; (port && !(await answers(port))) || (ready && !(await passes(ready))); pause = Math.min(pause * 1.3, 500))
    await sleep(pause);
  lastSaid = '';
  for (const command of setup) {
    const how = await ending(start(command, 2));
    if (how) fail('is not ready, since its set-up ' + how);
  }
  isUp = true;
  clearTimeout(timer);
}

const listening = () =>
  ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((file) => sockets && fs.existsSync(file))
    .flatMap((file) => [...fs.readFileSync(file, 'utf8').matchAll(/:(\w{4}) \w+:0000 0A /g)])
    .map(([, hex]) => parseInt(hex, 16));
const relay = (port) => (near) =>
  connect(port).then(
    (far) => {
      near.on('close', () => far.end().resume());
      far.on('error', () => near.destroy()).pipe(near).pipe(far);
    },
    () => near.destroy(),
  );

(async () => {
  const before = listening();
  for (const service of services) await bringUp(service);
  const ports = [...new Set(listening())].filter((port) => !before.includes(port));
  // Through the folder's descriptor, because a socket's path may have only 107 bytes.
  const folder = sockets && '/proc/self/fd/' + fs.openSync(sockets) + '/';
  for (const port of ports) {
    const server = net.createServer({ allowHalfOpen: true }, (near) => relay(port)(near.on('error', () => {})));
    await once(server.listen(folder + port), 'listening');
  }
  areUp = true;
  report({ ports });
  setInterval(() => {}, 1e9);
})();
`;
