import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import { Server as ProxyServer, RequestError } from 'proxy-chain';
import { getProxyForUrl } from 'proxy-from-env';
import { bridged } from '../bridge.js';
import { loginRelay, makeCertificate } from './login-relay.js';
import { loginPlaceholders, npmLogins, npmrcWithoutLogins } from './npm-logins.js';
import { type RegistryConfig, readRegistryConfig } from './user-config.js';

interface GateRequest {
  /** The user's checkout, never a worktree: its files say which registries are allowed. */
  checkout: string;
  /** Allowed besides the registries. Each is `name` or `*.name`, with `:port` unless that is the web's. */
  hosts: string[];
  /** Only `hosts` are allowed. */
  withoutRegistries?: boolean;
  /** For the socket. Its path may have any length. */
  folder: string;
}

/** A proxy that lets a sandbox without network reach the package registries and nothing else. */
export interface Gate {
  /** On Linux. The sandbox must show it at this same path. */
  socket?: string;
  /** On macOS: the loopback port that the sandbox must allow. */
  port?: number;
  /** The proxy and the user's registries, without credentials. `wrap` sets these too. */
  env: Record<string, string>;
  /** What to run inside the sandbox, on any system, in place of `command`. It needs a writable temporary folder. */
  wrap(command: string[]): string[];
  /** The hosts that commands asked for in vain. */
  refused(): string[];
  close(): Promise<void>;
}

/** In the sandbox's own network, so it is always free. Below the ports that the system hands out. */
const bridgePort = 31_279;
const mostRefusals = 100;

export async function openGate({ checkout, hosts, withoutRegistries, folder }: GateRequest): Promise<Gate> {
  const config = await readRegistryConfig(checkout);
  const allowed = withoutRegistries ? hosts : [...new Set([...config.hosts, ...hosts])];
  const logins = npmLogins(config);
  const withLogin = withoutRegistries ? [] : config.urls.filter(({ host }) => logins.hosts.includes(host));
  const hostnames = [...new Set(withLogin.map(({ hostname }) => hostname))];
  const certificate = hostnames.length > 0 ? await makeCertificate(hostnames) : undefined;
  const refused = new Set<string>();

  const proxy = new ProxyServer({
    prepareRequestFunction: ({ request, hostname, port, isHttp }) => {
      if (!isAllowed(allowed, hostname, port)) {
        const host = port === 80 || port === 443 ? hostname : `${hostname}:${port}`;
        if (refused.size < mostRefusals) refused.add(host);
        const refusal = new RequestError(`swarm refused ${host}, which "network" in swarm.yaml does not list.\n`, 403);
        // The library knows its error by the name of the class, which bundling changes.
        throw Object.assign(refusal, { name: 'RequestError' });
      }
      const address = `${isHttp ? 'http' : 'https'}://${hostname}:${port}`;
      const upstreamProxyUrl = isLoopback(hostname) ? undefined : upstreamFor(address, config);
      if (isHttp) {
        const url = new URL(request.url ?? '');
        // The server must see the host and the path that were judged here.
        request.url = url.href;
        setHeader(request, 'host', url.host);
        setHeader(request, 'authorization', logins.authorization(request.method, url));
        return { upstreamProxyUrl };
      }
      const origin = withLogin.find((url) => url.hostname === hostname && portOf(url) === port);
      if (!origin || !certificate) return { upstreamProxyUrl };
      const relay = loginRelay(origin, { logins, certificate, tls: config.tls, upstream: upstreamProxyUrl });
      return { customConnectServer: relay };
    },
  });

  // The library's own server drops a connection that has no IP address, as one over a socket file.
  const connections = new Set<Socket>();
  const server = createServer((request, response) => proxy.onRequest(request, response))
    .on('connect', (request, socket, head) => proxy.onConnect(request, socket as Socket, head))
    .on('connection', (socket) => {
      connections.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => connections.delete(socket));
    });

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const handle = await open(folder);
  const name = process.platform === 'linux' ? `gate-${randomBytes(4).toString('hex')}.sock` : undefined;
  // Through the folder's descriptor, because a socket's path may have only 107 bytes.
  server.listen(name ? { path: `/proc/self/fd/${handle.fd}/${name}` } : { host: '127.0.0.1', port: 0 }).unref();
  await once(server, 'listening');
  const socket = name && join(folder, name);
  const port = socket ? bridgePort : (server.address() as AddressInfo).port;

  const env = { ...config.env, ...proxyVariables(port) };
  const files = {
    npm_config_userconfig: npmrcWithoutLogins(config),
    ...(certificate && { NODE_EXTRA_CA_CERTS: certificate.cert }),
    // With authorities of its own, npm ignores Node's.
    ...(config.tls.ca && { npm_config_cafile: `${config.tls.ca}\n${certificate?.cert ?? ''}` }),
  };
  // Tools skip the proxy for the loopback, so each allowed server there needs its own port in the sandbox.
  const local = allowed.filter((host) => isLoopback(host) && /:\d+$/.test(host));
  const tunnels = local.map((host) => ({ host, port: Number(host.split(':').at(-1)) }));
  const routes = socket ? [{ port }, ...tunnels].map((route) => ({ ...route, socket })) : [];
  return {
    ...(socket ? { socket } : { port }),
    env,
    wrap: (command) => bridged({ routes, env, files, defaults: loginPlaceholders(config) }, command),
    refused: () => [...refused],
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const connection of connections) connection.destroy();
      await closed;
      await handle.close();
    },
  };
}

function isAllowed(hosts: string[], hostname: string, port: number): boolean {
  const name = hostname.toLowerCase();
  const forms = [`${name}:${port}`, ...(port === 80 || port === 443 ? [name] : [])];
  return hosts.some((host) =>
    forms.some((form) => (host.startsWith('*.') ? form.endsWith(host.slice(1)) : form === host)),
  );
}

function isLoopback(host: string): boolean {
  return /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/.test(host);
}

function proxyVariables(port: number): Record<string, string> {
  const proxies = ['http_proxy', 'https_proxy', 'all_proxy', 'npm_config_proxy', 'npm_config_https_proxy'];
  const java = [
    ...['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`),
    // Maven 3.9 ignores Java's proxy without it.
    '-Daether.connector.http.useSystemProperties=true',
  ].join(' ');
  const inBothCases = (names: string[]): string[] => [...names, ...names.map((name) => name.toUpperCase())];
  const all = [...inBothCases(proxies), 'YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY', 'CARGO_HTTP_PROXY'];
  return Object.fromEntries([
    ...all.map((name) => [name, `http://127.0.0.1:${port}`]),
    ...inBothCases(['no_proxy', 'npm_config_noproxy']).map((name) => [name, 'localhost,127.0.0.1,::1']),
    ...['MAVEN_OPTS', 'GRADLE_OPTS'].map((name) => [name, java]),
    // Newer versions of corepack leave the proxy to Node.
    ['NODE_USE_ENV_PROXY', '1'],
  ]);
}

function upstreamFor(address: string, { proxy, npmrcs }: RegistryConfig): string | undefined {
  const { NO_PROXY, no_proxy } = process.env;
  const direct = [NO_PROXY, no_proxy, ...npmrcs.map(({ noproxy }) => noproxy)].join().match(/[\w-][\w.-]*/g) ?? [];
  // To npm, pip and curl, example.com stands for its subdomains too. To the library it does not.
  if (direct.some((name) => `.${new URL(address).hostname}`.endsWith(`.${name.toLowerCase()}`))) return undefined;
  return getProxyForUrl(address) || proxy || undefined;
}

function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

/** The library sends on `rawHeaders`, where names and values alternate. */
function setHeader(request: IncomingMessage, name: string, value: string | undefined): void {
  if (value === undefined) return;
  const others = request.rawHeaders.filter((_, index, all) => all[index - (index % 2)]?.toLowerCase() !== name);
  request.rawHeaders = [...others, name, value];
}
