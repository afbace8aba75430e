import { type RegistryConfig, readRegistryConfig } from './user-config.js';

/** No host where anyone can keep files of their own, such as a code host or a storage service. */
const publicRegistries = [
  ['registry.npmjs.org', 'registry.yarnpkg.com', 'repo.yarnpkg.com', 'npm.jsr.io', 'jsr.io'],
  ['pypi.org', 'files.pythonhosted.org'],
  ['index.crates.io', 'static.crates.io'],
  ['proxy.golang.org', 'sum.golang.org'],
  ['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  ['rubygems.org', 'index.rubygems.org', 'api.nuget.org'],
].flat();

/** The public registries, the user's own and `extra`. Each is `name` or `*.name`, with `:port` unless that is the web's. */
export async function registryHosts(checkout: string, extra: string[]): Promise<string[]> {
  return allowedHosts(await readRegistryConfig(checkout), extra);
}

export function allowedHosts({ urls }: RegistryConfig, extra: string[]): string[] {
  return [...new Set([...publicRegistries, ...urls.map(({ host }) => host), ...extra])];
}

export function isAllowed(hosts: string[], hostname: string, port: number): boolean {
  const name = hostname.toLowerCase();
  const forms = [`${name}:${port}`, ...(port === 80 || port === 443 ? [name] : [])];
  return hosts.some((host) =>
    forms.some((form) => (host.startsWith('*.') ? form.endsWith(host.slice(1)) : form === host)),
  );
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/.test(host);
}
