setup: ['ln -s "$SWARM_MODULES" node_modules']
checks: [node_modules/.bin/vitest run --no-cache --pool=threads --allowOnly]
files:
  package.json: '{ "type": "module", "scripts": { "test": "vitest run" } }'
  src/clock.ts: "export const year = (): number => new Date().getFullYear();"
  src/user.ts: |
    import { year } from './clock';
    export const slug = (name: string): string => name.toLowerCase().replaceAll(' ', '-');
    export const profile = (name: string) => ({ name, role: 'guest' });
    export const age = (born: number): number => year() - born;
  src/user.test.ts: |
    import { describe, expect, it, vi } from 'vitest';
    import { age, profile, slug } from './user';
    describe('user', () => {
      it.each([
        ['A', 'a'],
        ['A B', 'a-b'],
      ])('slug of %s', (name: string, expected: string) => {
        expect(slug(name)).toBe(expected);
      });
      it('profile', () => {
        expect(profile('x')).toEqual({ name: 'x', role: 'guest' });
      });
      it('age', () => {
        expect(age(2000)).toBeGreaterThan(20);
      });
    });

rejected:
  - name: breaks a table of tests, and focuses on another
    change:
      src/user.ts: { replace: { toLowerCase: toUpperCase } }
      src/user.test.ts: { replace: { "it('age'": "it.only('age'" } }
    says: "`only` on another test"
