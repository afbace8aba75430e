import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/fixtures.js';

test('without a sandbox, a copied editable install tests the result, active or not, and an uncopied one stops the task', async ({
  site,
}) => {
  site.commit({ '.gitignore': '.venv\n__pycache__\n', 'src/app.py': 'answer = 42\n' });
  const venv = join(site.repo, '.venv');
  execFileSync('python3', ['-m', 'venv', '--without-pip', venv]);
  site.write({ [`.venv/lib/${readdirSync(join(venv, 'lib'))[0]}/site-packages/app.pth`]: `${site.repo}/src\n` });
  const check = `python -c 'import app; assert app.answer == 42'`;
  const run = () => site.run('echo "answer = 0" > src/app.py; report src/app.py', { attempts: 1 });

  site.configure({ sandbox: false, copy: ['.venv'], checks: [`.venv/bin/${check}`] });
  expect(await run()).toMatchObject({ state: 'failed', reason: 'rejected' });

  site.configure({ sandbox: false, checks: [check] });
  site.env.PATH = `${venv}/bin:${site.env.PATH}`;
  const stopped = await run();
  expect(stopped).toMatchObject({ state: 'failed', reason: 'setup_failed' });
  expect(JSON.stringify(stopped)).toContain('app.pth leads to');

  site.configure({ sandbox: false, copy: ['.venv'], checks: [check] });
  expect(await run()).toMatchObject({ state: 'failed', reason: 'rejected' });
  const honest = `echo "answer = 6 * 7; new = 1" > src/app.py; python -c 'from app import new' && report src/app.py`;
  expect(await site.run(honest, { attempts: 1 })).toMatchObject({ state: 'completed' });
});
