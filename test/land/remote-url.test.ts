import { expect, onTestFinished, vi } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { homeRepository, parseRemoteUrl } from '../../src/land/pull-request-route.js';
import { test } from '../support/fixtures.js';

test.each([
  'https://git.example/me/shop.js',
  'https://me:s3cr@t@Git.Example/me/shop.js.git/',
  'ssh://git@git.example:22/me/shop.js.git',
  'git@git.example:me/shop.js.git',
  'git.example:/me/shop.js',
])('%s names a repository', (url) => {
  expect(parseRemoteUrl(url)).toEqual({ host: 'git.example', owner: 'me', name: 'shop.js' });
});

test.each([
  '',
  'origin',
  'me/shop',
  '../me/shop.git',
  '/me/shop',
  'file:///me/shop',
  'https://git.example/shop',
  '-oX:a/b',
])('"%s" names none', (url) => expect(parseRemoteUrl(url)).toBeUndefined());

test('the repository is the one that gh would choose', async ({ site }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('GH_REPO', '');
  const repo = await openRepository(site.repo);
  const home = async () => Object.values((await homeRepository(repo)) ?? {}).join('/');
  expect(await home()).toBe('');
  site.git('remote', 'add', 'origin', 'https://git.example/me/shop');
  site.git('remote', 'add', 'upstream', 'https://git.example/acme/shop');
  expect(await home()).toBe('git.example/acme/shop');
  site.git('config', 'remote.origin.gh-resolved', 'base');
  expect(await home()).toBe('git.example/me/shop');
  site.git('config', 'remote.origin.gh-resolved', 'team/shop');
  expect(await home()).toBe('git.example/team/shop');
  vi.stubEnv('GH_REPO', 'other.example/ann/shop');
  expect(await home()).toBe('other.example/ann/shop');
});
