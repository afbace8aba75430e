import { SwarmError } from '../error/swarm-error.js';

export interface HttpRequest {
  method: string;
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export interface HttpReply {
  ok: boolean;
  status: number;
  headers: { get(name: string): string | null };
  /** Empty if the body broke off. */
  text: string;
}

/**
 * Every request of swarm's own goes through here, and so through the user's proxy. It follows no redirect.
 * Without a reply it throws an error whose message names no URL, since a URL can be a secret.
 */
export async function sendRequest(url: URL, request: HttpRequest): Promise<HttpReply> {
  // The bundle gives a CommonJS package only as its default export, whose types lack the agent.
  const undici = (await import('undici')).default as unknown as typeof import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: proxyIn('HTTP_PROXY'),
    httpsProxy: proxyIn('HTTPS_PROXY'),
    noProxy: process.env.no_proxy || process.env.NO_PROXY,
    // Most proxies open a tunnel only to port 443, and take plain HTTP as an ordinary request.
    proxyTunnel: url.protocol === 'https:',
  });
  try {
    const response = await undici.fetch(url, { ...request, redirect: 'manual', dispatcher });
    const { ok, status, headers } = response;
    return { ok, status, headers, text: await response.text().catch(() => '') };
  } catch (error) {
    throw new Error(reasonOf(error as Error) ?? 'no answer');
  } finally {
    await dispatcher.destroy();
  }
}

/** As curl reads it: lower case first, and `host:port` means HTTP. */
function proxyIn(name: string): string {
  const value = (process.env[name.toLowerCase()] || process.env[name] || '').trim();
  const address = value === '' || value.includes('://') ? value : `http://${value}`;
  if (address === '' || URL.canParse(address)) return address;
  throw new SwarmError('input', { message: `${name} is not a URL`, hint: 'Write it as http://HOST:PORT' });
}

function reasonOf({ message, code, cause }: NodeJS.ErrnoException): string | undefined {
  const status = /^Proxy response \((\d+)\)/.exec(message)?.[1];
  if (status) return `the proxy answered HTTP ${status}`;
  return (cause instanceof Error && reasonOf(cause)) || (typeof code === 'string' ? code : undefined);
}
