import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { request } from '../../src/publish/notices/post.js';
import { serveJson } from '../support/model-server.mjs';

async function serve(answer) {
  const server = await serveJson(answer);
  onTestFinished(server.close);
  return server.url;
}

const never = new AbortController().signal;

test.each([
  [404, {}, 'no_service', { problem: 'HTTP 404 no_service', permanent: true }],
  [400, {}, 'Cannot POST /hook', { problem: 'HTTP 400', permanent: true }],
  [302, { location: '/elsewhere' }, '', { problem: 'HTTP 302', permanent: true }],
  [500, {}, 'rollup_error', { permanent: false, retryAfterMs: undefined }],
  [429, { 'retry-after': '30' }, '', { permanent: false, retryAfterMs: 30_000 }],
  [429, { 'retry-after': 'soon' }, '', { permanent: false, retryAfterMs: undefined }],
  [503, { 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, '', { permanent: false, retryAfterMs: 3_600_000 }],
])('HTTP %i with %o is judged', async (status, headers, text, judged) => {
  const url = await serve((_request, _body, response) => response.writeHead(status, headers).end(text));
  expect(await request(`${url}/hook`, {}, never)).toMatchObject({ kind: 'failed', ...judged });
});

test('a login in the URL becomes a header', async () => {
  const seen = [];
  const url = await serve(({ headers }, _body, response) => response.end(String(seen.push(headers.authorization))));
  expect(await request(url.replace('//', '//me:a%40b@'), {}, never)).toEqual({ kind: 'sent' });
  expect(seen).toEqual([`Basic ${btoa('me:a@b')}`]);
});

test('a request follows the proxy variables, as people write them', async () => {
  const seen = [];
  const proxy = createServer(({ url }, response) => response.end(String(seen.push(url))));
  proxy.on('connect', ({ url, headers }, socket) => {
    seen.push(`${url} ${headers['proxy-authorization']}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void [proxy.close(), vi.unstubAllEnvs()]);
  const host = `127.0.0.1:${proxy.address().port}`;
  const variables = { HTTP_PROXY: host, HTTPS_PROXY: `http://me:a%40b@${host}`, NO_PROXY: 'other.invalid, 127.0.0.1' };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value).stubEnv(name.toLowerCase(), '');

  expect(await request('http://hooks.invalid/a', {}, never)).toEqual({ kind: 'sent' });
  expect(await request('https://hooks.invalid/a', {}, never)).toMatchObject({ problem: 'the proxy answered HTTP 403' });
  const direct = await serve((_request, _body, response) => response.end());
  expect(await request(direct, {}, never)).toEqual({ kind: 'sent' });
  expect(seen).toEqual(['http://hooks.invalid/a', `hooks.invalid:443 Basic ${btoa('me:a@b')}`]);
  vi.stubEnv('HTTPS_PROXY', 'http://me:secret@');
  expect((await request('https://hooks.invalid/a', {}, never)).problem).toMatch(/^HTTPS_PROXY is not a URL[^@]*$/);
});

test('silence and a bad URL are failures that do not name the URL', async () => {
  const url = await serve(() => {});
  expect(await request(url, {}, AbortSignal.timeout(50))).toEqual({
    kind: 'failed',
    problem: 'no answer',
    permanent: false,
  });
  expect(await request('hooks/secret', {}, never)).toMatchObject({ problem: 'it is not an http or https URL' });
});
