import { stringify } from 'ini';
import { expandVariables, type Npmrc, type RegistryConfig, withoutCredentials } from './user-config.js';

export interface NpmLogins {
  /** The hosts that have a login, as `URL.host` gives them. */
  hosts: string[];
  /** The header for a request, if it only reads a package. */
  authorization(method: string | undefined, url: URL): string | undefined;
}

const loginKey = /^\/\/|(?:^|[:_-])(?:auth|token|password|username|key|otp|secret)|proxy$/i;
const metadataPath = /^(?:@[\w.~-]+(?:\/|%2f))?\w[\w.~-]*(?:\/(?:\d[\w.+-]*|latest))?$/i;
const tarballPath = /^(?:[\w@.~+/-]|(?<=\/@[\w.~-]+)%2f)+\.tgz$|^\/download\/@[\w.~+/-]+$/i;

export function npmLogins({ npmrcs, urls }: RegistryConfig): NpmLogins {
  const settings: Npmrc = Object.assign({}, ...npmrcs);
  const logins = new Map<string, string>();
  for (const key of Object.keys(settings)) {
    const [, prefix] = /^(\/\/.+):(?:_authToken|_auth|_password)$/.exec(key) ?? [];
    const read = (name: string): string => expandVariables(String(settings[`${prefix}:${name}`] ?? ''));
    const pair = read('_password') && `${read('username')}:${Buffer.from(read('_password'), 'base64')}`;
    const basic = read('_auth') || Buffer.from(pair).toString('base64');
    const header = read('_authToken') ? `Bearer ${read('_authToken')}` : basic && `Basic ${basic}`;
    if (prefix && header) logins.set(withSlash(expandVariables(prefix)), header);
  }
  const prefixes = [...logins.keys()].sort((a, b) => b.length - a.length);
  return {
    hosts: prefixes.map((prefix) => prefix.split('/')[2] ?? ''),
    authorization(method, url) {
      const own = urls.filter(({ origin }) => origin === url.origin).map(({ pathname }) => withSlash(pathname));
      // Only packages: some registries answer other paths with the account's own credentials.
      const isPackage = own.some(
        (root) =>
          tarballPath.test(url.pathname) ||
          (url.pathname.startsWith(root) && metadataPath.test(url.pathname.slice(root.length))),
      );
      if (!isPackage || (method !== 'GET' && method !== 'HEAD')) return undefined;
      return logins.get(prefixes.find((prefix) => `//${url.host}${url.pathname}`.startsWith(prefix)) ?? '');
    },
  };
}

/** The user's ~/.npmrc with its scopes' registries and other settings, and without its logins. */
export function npmrcWithoutLogins({ npmrcs: [user = {}] }: RegistryConfig): string {
  const kept = Object.entries(user).filter(([key]) => key.endsWith(':registry') || !loginKey.test(key));
  const clean = (key: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutCredentials(key.endsWith('registry') ? expandVariables(value) : value) : value;
  return stringify(Object.fromEntries(kept.map(([key, value]) => [key, clean(key, value)])));
}

/** pnpm and yarn refuse a project's .npmrc that names a variable which is not set. */
export function loginPlaceholders({ npmrcs }: RegistryConfig): Record<string, string> {
  const values = npmrcs.slice(1).flatMap((npmrc) => Object.entries(npmrc).filter(([key]) => loginKey.test(key)));
  const names = values.flatMap(([, value]) => /\$\{(\w+)\}/.exec(String(value))?.[1] ?? []);
  return Object.fromEntries(names.map((name) => [name, 'withheld']));
}

function withSlash(path: string): string {
  return path.endsWith('/') ? path : `${path}/`;
}
