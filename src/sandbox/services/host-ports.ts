import { once } from 'node:events';
import { closeSync, constants, existsSync, openSync, readFileSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { withFairLock } from '../../process/fair-lock.js';
import { findMarked, type Mark } from '../../process/mark.js';

/** Linux's flag for a descriptor that only names a file. */
const O_PATH = 0o10000000;

interface HostPort {
  /** For each attempt's mark, a descriptor of its own service's socket. */
  routes: Map<Mark, number>;
  servers: Server[];
  listening: Promise<unknown>;
}

export class PortTaken extends Error {}

const open = new Map<number, HostPort>();

/**
 * Lets commands that are on the machine's own network reach their services while `work` runs. Many attempts share a
 * port: each connection goes to the service of the attempt whose process made it, and any other is dropped.
 */
export function onHostPorts<T>(
  { ports, sockets }: { ports: number[]; sockets: string },
  { mark, signal }: { mark: Mark; signal: AbortSignal },
  work: () => Promise<T>,
): Promise<T> {
  // In rising order, so that no two attempts wait for each other's port.
  const [port, ...rest] = ports.toSorted((a, b) => a - b);
  if (port === undefined) return work();
  // Only one process can listen on a port.
  return withFairLock({ name: `port-${port}`, group: String(process.pid), signal }, async () => {
    // A service can run an agent's code, which could put a link to any socket of the machine there.
    const route = openSync(`${sockets}/${port}`, O_PATH | constants.O_NOFOLLOW);
    const shared = open.get(port) ?? listen(port);
    open.set(port, shared);
    shared.routes.set(mark, route);
    try {
      await shared.listening;
      return await onHostPorts({ ports: rest, sockets }, { mark, signal }, work);
    } finally {
      shared.routes.delete(mark);
      closeSync(route);
      if (shared.routes.size === 0) {
        open.delete(port);
        for (const server of shared.servers) server.close();
      }
    }
  });
}

function listen(port: number): HostPort {
  const routes = new Map<Mark, number>();
  const serve = (near: Socket): void => void forward(near, routes).catch(() => near.destroy());
  const servers: Server[] = [];
  const bound = ['127.0.0.1', '::1'].map(async (host) => {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, serve);
    servers.push(server);
    await once(server.listen(port, host).unref(), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      // A machine may have no IPv6.
      if (host !== '::1' || code === 'EADDRINUSE')
        throw new PortTaken(`cannot have port ${port} of this machine (${code})`);
    });
    server.on('error', () => {});
  });
  return { routes, servers, listening: Promise.all(bound) };
}

async function forward(near: Socket, routes: Map<Mark, number>): Promise<void> {
  near.on('error', () => {});
  const mark = await markOfPeer(near, [...routes.keys()]);
  const route = mark && routes.get(mark);
  if (route === undefined) return void near.destroy();
  const far = connect({ path: `/proc/self/fd/${route}`, allowHalfOpen: true });
  near.on('close', () => far.end().resume());
  far.on('error', () => near.destroy());
  far.pipe(near).pipe(far);
}

async function markOfPeer({ remotePort = 0, localPort = 0 }: Socket, marks: Mark[]): Promise<Mark | undefined> {
  const hex = (port: number): string => port.toString(16).padStart(4, '0');
  const row = new RegExp(`:${hex(remotePort)} \\w+:${hex(localPort)}(?: +\\S+){6} +(\\d+)`, 'gi');
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync).map((file) => readFileSync(file, 'utf8'));
  const names = [...tables.join('').matchAll(row)].map(([, inode]) => `socket:[${inode}]`);
  for (const mark of marks) {
    const files = await Promise.all((await findMarked(mark)).map(openFiles));
    if (files.flat().some((name) => names.includes(name))) return mark;
  }
  return undefined;
}

/** A process can end, or close a file, at any moment. */
async function openFiles(pid: number): Promise<string[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
}
