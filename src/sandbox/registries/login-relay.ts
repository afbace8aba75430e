import { randomUUID } from 'node:crypto';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { generate } from 'selfsigned';
import type { NpmLogins } from './npm-logins.js';
import type { RegistryConfig } from './user-config.js';

interface Certificate {
  key: string;
  cert: string;
}

interface RelayOptions {
  logins: NpmLogins;
  certificate: Certificate;
  tls: RegistryConfig['tls'];
  /** The user's own proxy. */
  upstream?: string;
}

/** Lets the gate stand in for these hosts. Only the commands behind that gate trust it, and its key is never stored. */
export async function makeCertificate(hostnames: string[]): Promise<Certificate> {
  const altNames = hostnames.map((name) =>
    isIP(name) ? { type: 7 as const, ip: name } : { type: 2 as const, value: name },
  );
  // Of two trusted certificates with one name, OpenSSL tries only the first.
  const { private: key, cert } = await generate([{ name: 'commonName', value: `swarm ${randomUUID()}` }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  return { key, cert };
}

/**
 * Takes a tunnel's requests and sends them on to `origin` with the user's login. The command keeps the registry's real
 * address, so that is what its lock file records.
 */
export function loginRelay(origin: URL, { logins, certificate, tls, upstream }: RelayOptions): http.Server {
  const secure = origin.protocol === 'https:';
  const agent = upstream ? new HttpsProxyAgent(upstream) : undefined;
  const relay = (request: IncomingMessage, response: ServerResponse): void => {
    const { method, url: path = '' } = request;
    if (!path.startsWith('/')) return void response.writeHead(400).end();
    const url = new URL(origin.origin + path);
    const authorization = logins.authorization(method, url);
    const headers = { ...request.headers, host: url.host, ...(authorization && { authorization }) };
    const onward = (secure ? https : http).request(url, { method, headers, agent, ...tls }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {});
    });
    onward.on('error', ({ message }) =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(message),
    );
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  };
  return secure ? https.createServer(certificate, relay) : http.createServer(relay);
}
