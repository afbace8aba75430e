import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Starts `swarm ui`, which the test's end stops. */
export async function startUi(site, ...flags) {
  const child = site.swarm(['ui', ...flags]);
  const stop = () => {
    child.kill('SIGINT');
    return child;
  };
  site.closers.push(stop);
  const ended = child.then(({ stderr }) => [`It ended: ${stderr}`]);
  const printed = String((await Promise.race([once(child.stdout, 'data'), ended]))[0]);
  const url = new URL(flags.includes('--json') ? JSON.parse(printed).url : printed);
  const token = new URLSearchParams(url.hash.slice(1)).get('token');

  /** Not `fetch`, which lets nobody set Host. A header that is null is left out. */
  const ask = async (path, { body, ...given } = {}) => {
    const headers = Object.entries({ authorization: `Bearer ${token}`, ...given }).filter(
      ([, value]) => value !== null,
    );
    const method = body === undefined ? 'GET' : 'POST';
    const sent = request(new URL(path, url), { method, headers: Object.fromEntries(headers), agent: false });
    const [response] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    const answer = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(answer) : answer };
  };
  return { url, token, ask, stop, pid: child.pid };
}
