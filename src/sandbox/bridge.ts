/** Prepares a command's surroundings from inside its sandbox. */
interface Bridge {
  /** Ports of the sandbox's loopback, each with the socket file that it leads to. `host` asks the gate for a tunnel. */
  routes: { port: number; socket: string; host?: string }[];
  /** One that ends in `_OPTS` adds to what the command has. */
  env?: Record<string, string>;
  /** Only for variables that the command lacks. */
  defaults?: Record<string, string>;
  /** By variable: the text of a temporary file that it names. Certificates add to those that the command has. */
  files?: Record<string, string>;
}

/** `command`, with the services' ports on its own loopback. */
export function bridgedToServices(servicePorts: { ports: number[]; sockets: string }, command: string[]): string[] {
  return bridged(
    { routes: servicePorts.ports.map((port) => ({ port, socket: `${servicePorts.sockets}/${port}` })) },
    command,
  );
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
for (const [name, value] of Object.entries(bridge.env ?? {}))
  env[name] = name.endsWith('_OPTS') && env[name] ? env[name] + ' ' + value : value;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'swarm-gate-'));
for (const [name, text] of Object.entries(bridge.files ?? {})) {
  const others = name.endsWith('_CERTS') && fs.existsSync(env[name] ?? '') ? fs.readFileSync(env[name]) + '\n' : '';
  fs.writeFileSync((env[name] = path.join(folder, name)), others + text);
}

const join = (near, far) => {
  near.on('close', () => far.destroy());
  far.on('error', () => near.destroy()).pipe(near).pipe(far);
};
const listening = bridge.routes.flatMap(({ port, socket, host }) => {
  // Through its folder's descriptor, because a socket's path may have only 107 bytes.
  const socketPath = '/proc/self/fd/' + fs.openSync(path.dirname(socket)) + '/' + path.basename(socket);
  const serve = (near) => {
    near.on('error', () => {});
    if (!host) return join(near, net.connect({ path: socketPath, allowHalfOpen: true }));
    http
      .request({ socketPath, method: 'CONNECT', path: host })
      .on('connect', ({ statusCode }, far, head) => (statusCode === 200 ? (near.write(head), join(near, far)) : near.destroy()))
      .on('error', () => near.destroy())
      .end();
  };
  const server = () => net.createServer({ allowHalfOpen: true, noDelay: true }, serve);
  return ['127.0.0.1', '::1'].map((address) => new Promise((done) => server().on('error', done).listen(port, address, done)));
});

Promise.all(listening).then(() => {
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
