import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { openSandbox } from '../../src/sandbox/open.js';
import { sandboxed } from '../../src/sandbox/sandboxed.js';
import { test } from '../worktree/yard.js';

const onLinux = test.skipIf(process.platform !== 'linux');

// Two overlays that make the same entry in one layer fail only now and then, so the test also looks at the layer.
onLinux.for([false, true])(
  'commands start side by side, and make nothing in their layer (network: %s)',
  async (network, { yard, skip }) => {
    const { repo, site } = yard;
    const { worktree } = await yard.work(':');
    const tools = mkdtempSync('/tmp/swarm-test-');
    onTestFinished(() => rmSync(tools, { recursive: true }));
    const env = { PATH: `${tools}:${site.env.PATH}` };
    const sandbox = await openSandbox({ repo, checkout: site.repo, worktree: worktree.cwd, write: [], network, env });
    site.closers.push(sandbox.close);
    const [program, ...args] = sandboxed(sandbox, ['test', '-d', tools]);
    await Promise.all([1, 2, 3, 4].map(() => execa(program, args, { cwd: '/' })));
    skip(!readFileSync(program, 'utf8').includes('--overlay'), 'this machine has no overlays');
    const cwd = join(dirname(program), 'layer');
    const layers = readdirSync(cwd).filter((name) => !name.includes('.work'));
    expect(layers).not.toEqual([]);
    expect(layers.flatMap((name) => readdirSync(join(cwd, name)))).toEqual([]);
  },
);
