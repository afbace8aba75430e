import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { makeCertificate } from '../../src/sandbox/registries/login-relay.js';

/** The site's proxy. It answers for each named https host from a loopback server, and passes nothing on. */
export async function serveAsHosts(site, servers) {
  const certificate = await makeCertificate(Object.keys(servers));
  const proxy = createServer().on('connect', (request, socket) => {
    const url = servers[request.url.replace(/:443$/, '')];
    socket.on('error', () => {});
    if (!url) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const [near, far] = [
      new TLSSocket(socket, { isServer: true, ...certificate }),
      connect(new URL(url).port, '127.0.0.1'),
    ];
    near
      .on('error', () => far.destroy())
      .pipe(far)
      .on('error', () => near.destroy())
      .pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  site.closers.push(() => proxy.close());
  site.env.HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  site.env.NODE_EXTRA_CA_CERTS = join(site.root, 'authority.pem');
  writeFileSync(site.env.NODE_EXTRA_CA_CERTS, certificate.cert);
}
