import { expect, test } from 'vitest';
import { parseRemoteUrl } from '../../src/land/pull-request-route.js';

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
