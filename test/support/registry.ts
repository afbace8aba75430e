import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { execaSync } from 'execa';

/** A loopback server that lasts as long as the site, and notes each request. */
export async function serve(site, answer, tls?) {
  const requests = [];
  const handle = (request, response) => {
    requests.push({ method: request.method, url: request.url, ...request.headers });
    answer(request, response);
  };
  const server = (tls ? https.createServer(tls, handle) : http.createServer(handle)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  site.closers.push(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { server, requests, host, url: `${tls ? 'https' : 'http'}://${host}` };
}

/** A private npm registry with one package, @shop/answer, which exports 42. */
export async function privateRegistry(site, tls?) {
  const token = 'madeUpToken7f3Kq9ZxV2bN8cR4';
  const manifest = { name: '@shop/answer', version: '1.0.0' };
  mkdirSync(join(site.root, 'package'));
  writeFileSync(join(site.root, 'package/package.json'), JSON.stringify(manifest));
  writeFileSync(join(site.root, 'package/index.js'), 'module.exports = 42;');
  execaSync('tar', ['-czf', 'answer.tgz', 'package'], { cwd: site.root });
  const archive = readFileSync(join(site.root, 'answer.tgz'));
  const registry = await serve(
    site,
    ({ url, headers }, response) => {
      if (headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
      if (url.endsWith('.tgz')) return response.end(archive);
      const dist = { tarball, shasum: createHash('sha1').update(archive).digest('hex') };
      const versions = { '1.0.0': { ...manifest, dist } };
      response.end(JSON.stringify({ name: manifest.name, 'dist-tags': { latest: '1.0.0' }, versions }));
    },
    tls,
  );
  const tarball = `${registry.url}/@shop/answer/-/answer-1.0.0.tgz`;
  const quiet = 'audit=false\nfund=false\nupdate-notifier=false\nfetch-retries=0\n';
  const npmrc = `@shop:registry=${registry.url}/\n//${registry.host}/:_authToken=${token}\n${quiet}`;
  return { ...registry, token, tarball, npmrc };
}
