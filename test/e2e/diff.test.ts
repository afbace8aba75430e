import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { keyBody, privateKey } from '../redact/fakes.js';
import { test } from '../support/fixtures.js';

test('diff hides secrets and says so, and --raw gives git’s bytes', async ({ site }) => {
  site.configure({ copy: ['.env', 'key.pem'], attempts: 1 });
  site.commit({ '.gitignore': 'tasks/\nswarm.yaml\n.env\nkey.pem\n' });
  site.write({ '.env': 'DB_PASSWORD=madeUp-Zq81xkT0pLw\n', 'key.pem': `${privateKey}\n` });
  const script = String.raw`. ./.env; echo "connect('$DB_PASSWORD')" > c.js; cp key.pem k.txt; touch $DB_PASSWORD.txt
printf '\0%s' $DB_PASSWORD > secret.bin; printf '\0harmless' > plain.bin; printf 'caf\351\n' > latin.txt`;
  const { base, attempts } = await site.run(script);

  const { stdout, stderr } = await site.swarm(['diff', 'job']);
  for (const secret of ['madeUp', ...keyBody]) expect(stdout).not.toContain(secret);
  expect(stdout).toContain("+connect('[REDACTED]')");
  expect(stdout.match(/^\+\[REDACTED\]$/gm)).toHaveLength(privateKey.split('\n').length);
  expect(stdout.match(/(?<=GIT binary patch\n).*/g)).toEqual(['literal 9', '[REDACTED]']);
  expect(stderr).toContain('--raw');

  const raw = await site.swarm(['diff', 'job', '--raw'], { encoding: 'buffer', stripFinalNewline: false });
  const git = execFileSync('git', ['diff', '--binary', base, attempts[0].ref], { cwd: site.repo, env: site.env });
  expect(Buffer.from(raw.stdout).toString('latin1')).toBe(git.toString('latin1'));
  expect(raw.stderr).toHaveLength(0);
});
