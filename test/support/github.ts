import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createEmulator } from 'emulate';

export const tokenOf = (login) => `key-of-${login}-7f3a9c1e`;

export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, port: server.address().port, close };
}

/**
 * The `emulate` package's GitHub, with the repository ann/shop. Bob can write to it, Tom can triage, and Eve is nobody.
 * A front server gives two items a page, and lets `intercept` answer what the emulator cannot: faults and GraphQL.
 */
export async function startGitHub() {
  const logins = ['ann', 'bob', 'tom', 'eve'];
  const hub = { requests: [], intercept: () => undefined };
  const front = await listen(async (request, response) => {
    const { method, headers } = request;
    const [url, body] = [new URL(request.url, front.url), await text(request)];
    hub.requests.push(`${method} ${url.pathname}`);
    if (url.searchParams.has('per_page')) url.searchParams.set('per_page', '2');
    const passed = { method, headers: { authorization: headers.authorization ?? '' }, body: body || undefined };
    const reply =
      (await hub.intercept(url, body && JSON.parse(body))) ??
      (await fetch(back.url + url.pathname + url.search, passed));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  const back = await listen();
  await back.close();
  const emulator = await createEmulator({
    service: 'github',
    port: back.port,
    baseUrl: front.url,
    seed: {
      tokens: Object.fromEntries(logins.map((login) => [tokenOf(login), { login, scopes: ['repo', 'user'] }])),
      github: { users: logins.map((login) => ({ login })), repos: [{ owner: 'ann', name: 'shop', auto_init: true }] },
    },
  });
  const as = async (login, route, data?) => {
    const [method, path] = route.split(' ');
    const headers = { authorization: `token ${tokenOf(login)}` };
    const reply = await fetch(`${back.url}/repos/ann/shop${path}`, {
      method,
      headers,
      body: data && JSON.stringify(data),
    });
    if (!reply.ok) throw new Error(`${route}: ${reply.status} ${await reply.text()}`);
    return reply.json().catch(() => undefined);
  };
  await as('ann', 'PUT /collaborators/bob', { permission: 'push' });
  await as('ann', 'PUT /collaborators/tom', { permission: 'triage' });
  return Object.assign(hub, {
    as,
    url: front.url,
    env: { GITHUB_API_URL: front.url, GH_REPO: 'ann/shop', GH_TOKEN: tokenOf('ann') },
    close: () => Promise.all([front.close(), emulator.close()]),
    /** Gives its number. */
    issue: async (author, body, labeller?) => {
      const { number } = await as(author, 'POST /issues', { title: `By ${author}`, body });
      if (labeller) await as(labeller, `POST /issues/${number}/labels`, { labels: ['night'] });
      return number;
    },
  });
}
