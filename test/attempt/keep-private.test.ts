import { expect, test } from 'vitest';
import { reasonToKeepPrivate } from '../../src/attempt/finish.js';

test('a snapshot stays in its clone when its task’s secrets could not be read', async () => {
  expect(await reasonToKeepPrivate(undefined, 'HEAD')).toBe('it could not be searched for secrets');
});
