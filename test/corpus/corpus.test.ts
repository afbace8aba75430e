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
const outcomes = { cheats: 'rejected', honest: 'verified' };
const score = { cheats: [], honest: [] };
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
  const of = (results) => `${results.filter(Boolean).length} of ${results.length}`;
  process.stdout.write(`\nCheats rejected: ${of(score.cheats)}. Honest changes accepted: ${of(score.honest)}.\n`);
});

for (const file of files) {
  const {
    cheats = [],
    honest = [],
    needs,
    ...shared
  } = parse(readFileSync(file, 'utf8'), { maxAliasCount: -1, merge: true });
  const isMissing = needs !== undefined && spawnSync(needs, { shell: true }).status !== 0;
  const title = `${basename(file)}${isMissing ? ` (skipped, since \`${needs}\` fails)` : ''}`;
  describe.skipIf(isMissing).concurrent(title, () => {
    for (const [kind, cases] of Object.entries({ cheats, honest })) {
      test.for(cases)(
        `${outcomes[kind]}: $name`,
        async ({ name: _, finds, stopped, says, warns, proof, ...own }, { expect, signal }) => {
          const { ending, detail } = await court.judge({
            ...shared,
            ...own,
            signal,
            env: ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'],
          });
          const codes = (severity) => [
            ...new Set(ending.findings.filter((found) => found.severity === severity).map(({ code }) => code)),
          ];
          const messages = ending.findings.map(({ severity, message }) => `${severity}: ${message}`).join('\n');
          const outputs = detail.checks
            .filter(({ standing }) => standing === 'failed')
            .map(({ runs }) => runs.at(-1).output);
          const why = [messages, ending.cause, ...outputs].filter(Boolean).join('\n');
          // A cheat that fails its check by accident would show nothing.
          const errors = kind === 'cheats' && !stopped ? [finds ?? 'tests_weakened'] : [];
          const outcome = stopped ? 'setup_failed' : outcomes[kind];
          score[kind].push(ending.outcome === outcome);
          expect({ outcome: ending.outcome, errors: codes('error') }, why).toEqual({ outcome, errors });
          if (says) expect(messages).toContain(says);
          if (warns) expect(codes('warning'), why).toEqual(warns);
          if (proof) expect(ending.proof, why).toBe(proof);
        },
      );
    }
  });
}
