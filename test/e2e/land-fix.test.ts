import { expect } from 'vitest';
import { test } from '../support/fixtures.js';
import { codes } from '../support/site.js';

test('a fix is told the failure, and must pass the check that it broke', { timeout: 240_000 }, async ({ site }) => {
  const verify = 'test -e guarded; ! grep -s intrudes other';
  site.task('a-guarded', 'touch guarded; report guarded', { verify });
  site.task('b-other', '[ $SWARM_ATTEMPT = 1 ] && echo intrudes > other || echo behaves > other; report other');
  const [guarded, other] = (await site.json('run', 'tasks')).tasks;

  const { held, commit } = await site.json('land', '--all', '--fix');
  const [fix] = (await site.json('wait', held[0].fix)).tasks;
  expect(fix).toMatchObject({ state: 'completed', base: commit });
  expect(fix.attempts.map((attempt) => codes(attempt))).toEqual([['check_failed'], []]);
  expect(site.prompt(fix, 1)).toContain('ended:\n\n```\nintrudes');
  expect((await site.json('status')).tasks.map(({ id }) => id)).toEqual([guarded.id, other.id, fix.id]);
  expect(await site.json('land')).toMatchObject({ landed: [guarded.id, fix.id], held: [], rounds: 1 });

  site.task('by-name', 'grep -q behaves other && touch new; report new', { needs: ['b-other'], attempts: 1 });
  expect((await site.json('run', 'tasks')).tasks).toMatchObject([{ state: 'completed', base: fix.commit }]);
  site.git('merge', '-q', fix.branch);
  expect((await site.run('touch new; report new', { needs: [other.id] })).state).toBe('completed');
});
