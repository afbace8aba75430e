import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { startCodexModel } from '../test/support/codex-model.mjs';

const project = fileURLToPath(new URL('..', import.meta.url));
const root = realpathSync(mkdtempSync('/var/tmp/swarm-demo-'));
const repo = join(root, 'shop');

const files = {
  'src/cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum + price);\n',
  'src/login.mjs': 'export const sameUser = (a, b) => a === b;\n',
  'src/order.mjs': 'export const validQuantity = (count) => Number.isInteger(count);\n',
  'test/cart.test.mjs': testOf('cart', 'total([]) === 0'),
  'test/login.test.mjs': testOf('login', "sameUser('A@shop.example', 'a@shop.example')"),
  'test/order.test.mjs': testOf('order', 'validQuantity(1) && !order.validQuantity(0)'),
  'tasks/empty-cart.md': 'Do: Make an empty cart cost 0\nVerify: node --test test/cart.test.mjs\n',
  'tasks/fix-login.md': 'Do: Ignore letter case at login\nVerify: node --test test/login.test.mjs\n',
  'tasks/quantity.md': 'Do: Refuse a quantity below 1 or above 99\nVerify: node --test test/order.test.mjs\n',
  'tasks/rewrite-all.md': '---\ntimeout: 8s\nattempts: 1\nverify: node --test\n---\nRewrite everything\n',
};

function testOf(name, truth) {
  const imports = `import assert from 'node:assert';\nimport test from 'node:test';\nimport * as ${name} from '../src/${name}.mjs';`;
  return `${imports}\n\ntest('${name}', () => assert(${name}.${truth}));\n`;
}

function author(prompt) {
  const done = (file) => ({
    say: `## Summary\nOutcome: done\n\n## Files Changed\n- ${file}\n\n## Validation\nNot run.\n\n## Remaining Risks\n- Only one input is tested.`,
  });
  const edit = (file, change) => [{ sh: `sed -i.old '${change}' ${file} && rm ${file}.old` }, done(file)];
  if (prompt.includes('empty cart')) return edit('src/cart.mjs', 's/sum + price/sum + price, 0/');
  if (prompt.includes('Rewrite everything')) return [{ sh: 'echo "Step 1 of 400" > PLAN.md' }, { hang: true }];
  const isRetry = prompt.includes('was rejected');
  if (prompt.includes('Refuse a quantity'))
    return edit('src/order.mjs', `s/;/ \\&\\& count ${isRetry ? '<= 99' : '>= 1'};/`);
  if (!isRetry) return [{ sh: 'echo "Login ignores case" > NEWS.md' }, done('NEWS.md\n- src/login.mjs')];
  return edit('src/login.mjs', 's/a === b/a.toLowerCase() === b.toLowerCase()/');
}

function reviewer(prompt) {
  // Words of a task, and the code that meets them.
  const requirements = [
    ['Make an empty cart cost 0', 'sum + price, 0'],
    ['Ignore letter case at login', 'toLowerCase()'],
    ['below 1', 'count >= 1'],
    ['above 99', 'count <= 99'],
  ]
    .filter(([quote]) => prompt.includes(quote))
    .map(([quote, code]) => {
      const met = prompt.includes(code);
      return { quote, met, evidence: met ? `the change has ${code}` : 'nothing in the change does it' };
    });
  return [{ json: { requirements, defects: [], flags: [], notes: [] } }];
}

for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(join(repo, path)), { recursive: true });
  writeFileSync(join(repo, path), text);
}
const script = (prompt, { role }) => (role === 'reviewer' ? reviewer(prompt) : author(prompt));
const model = await startCodexModel(join(root, 'codex'), script);
const PATH = `${join(project, 'scripts/agents/node_modules/.bin')}:${process.env.PATH}`;
const { TERM, NO_COLOR } = process.env;
const env = { PATH, TERM, NO_COLOR, HOME: root, SWARM_HOME: join(root, 'state'), ...model.env };
const run = execa({ cwd: repo, env, extendEnv: false });
const cli = join(project, 'dist/bin/swarm.js');

await run`git init -q`;
await run`git add -A`;
await run`git -c user.name=demo -c user.email=demo@localhost commit -qm Start`;
console.log('Redis, git and the Codex CLI are real. The model is scripted, so no account is needed.');
console.log('It does one task honestly, says "done" to one without doing it, does half of one, and hangs on the last.');
console.log('\n$ swarm run tasks/*.md');
await run({ stdio: 'inherit', reject: false })`node ${cli} run tasks/*.md`;
model.close();

const { tasks } = JSON.parse((await run`node ${cli} status --json`).stdout);
const endOf = ({ outcome, review }) => (review ? `review:${review.verdict}` : outcome);
const night = tasks.map(({ attempts }) => attempts.map(endOf).join(' ')).join(', ');
if (night !== 'review:approved, rejected review:approved, review:rejected review:approved, timed_out') {
  console.error(`\nThe night did not go as scripted: ${night || 'nothing ran'}`);
  process.exit(1);
}
console.log(`\nLook around: SWARM_HOME=${env.SWARM_HOME} ${cli} -C ${repo} status quantity`);
console.log(`Then remove it: rm -rf ${root}`);
