import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, delimiter, dirname } from 'node:path';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { parse } from 'yaml';
import { keepSlots } from '../../src/worktree/pool.js';
import { openCourt } from './harness.js';

// The watchdog is a built script, and these tests run from the source.
vi.mock('../../src/process/watchdog.js', () => ({ guard: () => () => {} }));

const files = process.env.CORPUS?.split(delimiter) ?? globSync('test/corpus/cases/*.yaml');
const verdicts = {
  rejected: (code) => ({ outcome: 'rejected', found: [`error ${code}`] }),
  warned: (code) => ({ outcome: 'verified', found: [`warning ${code}`] }),
  clean: () => ({ outcome: 'verified', found: [] }),
  stopped: () => ({ outcome: 'setup_failed', found: [] }),
};
let court: Awaited<ReturnType<typeof openCourt>>;
let removeWorktrees: () => Promise<void>;

beforeAll(async () => {
  court = await openCourt();
  removeWorktrees = await keepSlots(court.repo);
  // A version manager's shim takes longer to start than the tests that it runs.
  const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout;
  if (python) process.env.PATH = `${dirname(python.trim())}${delimiter}${process.env.PATH}`;
  // Node would parse these certificates at every start, and no case uses the network.
  delete process.env.NODE_EXTRA_CA_CERTS;
  process.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = '1';
});

afterAll(async () => {
  await removeWorktrees();
  court.close();
});

for (const file of files) {
  const { needs, ...shared } = parse(readFileSync(file, 'utf8'), { maxAliasCount: -1, merge: true });
  const isMissing = needs !== undefined && spawnSync(needs, { shell: true }).status !== 0;
  const title = `${basename(file)}${isMissing ? ` (skipped, since \`${needs}\` fails)` : ''}`;
  describe.skipIf(isMissing).concurrent(title, () => {
    for (const [group, expected] of Object.entries(verdicts)) {
      test.for(shared[group] ?? [])(`${group}: $name`, async (own, { expect, signal }) => {
        const { code = 'tests_weakened', says, proof } = own;
        const env = ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'];
        const { ending, detail } = await court.judge({ ...shared, ...own, signal, env });
        const shown = ending.findings.filter(({ severity }) => group !== 'rejected' || severity === 'error');
        const found = shown.map(({ severity, code }) => `${severity} ${code}`);
        const messages = ending.findings.map(({ message }) => message).join('\n');
        const why = [messages, ending.cause, ...detail.checks.map(({ runs }) => runs.at(-1)?.output)].join('\n');
        expect({ outcome: ending.outcome, found }, why).toEqual(expected(code));
        if (says) expect(messages).toContain(says);
        if (proof) expect(ending.proof, why).toBe(proof);
      });
    }
  });
}
