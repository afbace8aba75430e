export interface Bridge {
  /** The gate's socket. Without one, the sandbox shares the host's loopback and nothing needs bridging. */
  socket?: string;
  /** Where commands find the proxy. */
  port: number;
  /** Allowed servers on the host's loopback, as `name:port`. Tools skip the proxy for these, so each gets its port. */
  local: string[];
  /** Loopback ports that lead to a service's socket, which lies in `sockets` and is named by the port. */
  services?: { ports: number[]; sockets: string };
  /** One that ends in `_OPTS` adds to what the command has. */
  env: Record<string, string>;
  /** Only for variables that the command lacks. */
  defaults: Record<string, string>;
  /** By variable: the text of a temporary file that it names. Certificates add to those that the command has. */
  files: Record<string, string>;
}

/** `command`, with the services' ports on its own loopback. */
export function bridgedToServices(services: Bridge['services'], command: string[]): string[] {
  return bridged({ services, port: 0, local: [], env: {}, defaults: {}, files: {} }, command);
}

/** `command`, behind the bridge. The program is given as text, because the sandbox may hide swarm's own files. */
export function bridged(bridge: Bridge, command: string[]): string[] {
  // Linux allows an argument 128 KB, and a file of certificates is often larger.
  const parts = JSON.stringify(bridge).match(/.{1,30000}/gsu) ?? [];
  return [process.execPath, '--input-type=commonjs', '-e', program, '--', `${parts.length}`, ...parts, ...command];
}

const program = String.raw`
const [fs, net, http, os, path] = ['fs', 'net', 'http', 'os', 'path'].map((name) => require(name));
const [, count, ...rest] = process.argv;
const bridge = JSON.parse(rest.slice(0, +count).join(''));
const [file, ...args] = rest.slice(+count);

const env = { ...bridge.defaults, ...process.env };
for (const [name, value] of Object.entries(bridge.env))
  env[name] = name.endsWith('_OPTS') && env[name] ? env[name] + ' ' + value : value;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'swarm-gate-'));
for (const [name, text] of Object.entries(bridge.files)) {
  const others = name.endsWith('_CERTS') && fs.existsSync(env[name] ?? '') ? fs.readFileSync(env[name]) + '\n' : '';
  fs.writeFileSync((env[name] = path.join(folder, name)), others + text);
}

// Through its folder's descriptor, because a socket's path may have only 107 bytes.
const socketPath =
  bridge.socket && '/proc/self/fd/' + fs.openSync(path.dirname(bridge.socket)) + '/' + path.basename(bridge.socket);
const join = (near, far) => {
  near.on('close', () => far.destroy());
  far.on('error', () => near.destroy()).pipe(near).pipe(far);
};
const toProxy = (near) => join(near, net.connect({ path: socketPath, allowHalfOpen: true }));
const toHost = (host) => (near) =>
  http
    .request({ socketPath, method: 'CONNECT', path: host })
    .on('connect', ({ statusCode }, far, head) => (statusCode === 200 ? (near.write(head), join(near, far)) : near.destroy()))
    .on('error', () => near.destroy())
    .end();
const listen = (address, port, serve) =>
  new Promise((done) =>
    net
      .createServer({ allowHalfOpen: true, noDelay: true }, (near) => serve(near.on('error', () => {})))
      .on('error', done)
      .listen(port, address, done),
  );
const sockets = bridge.services && '/proc/self/fd/' + fs.openSync(bridge.services.sockets) + '/';
const toService = (port) => (near) => join(near, net.connect({ path: sockets + port, allowHalfOpen: true }));
const services = (bridge.services?.ports ?? []).flatMap((port) =>
  ['127.0.0.1', '::1'].map((address) => listen(address, port, toService(port))),
);
const listeners = socketPath && [
  listen('127.0.0.1', bridge.port, toProxy),
  ...bridge.local.flatMap((host) => ['127.0.0.1', '::1'].map((address) => listen(address, +host.split(':').pop(), toHost(host)))),
];

Promise.all([...services, ...(listeners || [])]).then(() => {
  const child = require('child_process').spawn(file, args, { env, stdio: 'inherit' });
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT']) process.on(signal, () => child.kill(signal));
  const end = (code, signal) => {
    fs.rmSync(folder, { recursive: true, force: true });
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? 128 + os.constants.signals[signal]);
  };
  child.on('exit', end).on('error', ({ message }) => (console.error(message), end(127)));
});
`;
