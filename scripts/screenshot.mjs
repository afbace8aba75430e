// Makes docs/images/ui.png from a real run, with a scripted author and reviewer. Needs a build, and Chromium on PATH.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import which from 'which';

const script = fileURLToPath(import.meta.url);
const project = dirname(dirname(script));

/** Each task adds a function and its test. `news`, `edits`, `lies` and `question` each make one go wrong. */
const tasks = {
  'empty-cart': {
    asks: 'Make an empty cart cost 0',
    code: '(all) => all.reduce((a, b) => a + b, 0)',
    truth: 'f([]) === 0',
  },
  'limit-quantity': { asks: 'Refuse a quantity above 99', code: '(n) => n <= 99', truth: 'f(99) && !f(100)' },
  'login-case': { asks: 'Ignore letter case at login', code: '(name) => name.toLowerCase()', truth: "f('A') === 'a'" },
  'free-shipping': { asks: 'Ship free from 50', code: '(sum) => sum >= 50', truth: 'f(50) && !f(49)', news: true },
  'gift-wrap': { asks: 'Charge 3 for gift wrap', code: '(sum) => sum + 3', truth: 'f(1) === 4', news: true },
  'round-tax': { asks: 'Round the tax', code: '(tax) => Math.round(tax)', truth: 'f(1.6) === 2', edits: 'AGENTS.md' },
  'faster-search': { asks: 'Speed up the search', lies: true },
  'add-prices': { asks: 'Add prices to the catalogue', question: 'Are prices stored in cents, or as decimals?' },
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function act() {
  readFileSync(0);
  const { SWARM_TASK_ID, SWARM_ROLE } = process.env;
  const name = Object.keys(tasks).find((each) => SWARM_TASK_ID.includes(each));
  const { asks, code, truth, news, edits, lies, question } = tasks[name];
  const [source, test] = [`src/${name}.mjs`, `test/${name}.test.mjs`];
  if (SWARM_ROLE === 'reviewer') {
    const requirements = [
      { quote: asks, met: true, evidence: `${source} does it` },
      { quote: 'with a test', met: true, evidence: `${test} asserts it` },
    ];
    return { requirements, defects: [], flags: [], notes: ['README.md could mention the new rule.'] };
  }
  const imports = `import assert from 'node:assert';\nimport test from 'node:test';\nimport f from '../${source}';`;
  const files = {
    ...(code && { [source]: `export default ${code};\n` }),
    ...(code && { [test]: `${imports}\n\ntest('${name}', () => assert(${truth}));\n` }),
    ...(news && { 'NEWS.md': `${asks}\n` }),
    ...(edits && { [edits]: `${asks}\n` }),
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  return {
    outcome: question ? 'blocked' : 'done',
    summary: `${asks}: the rule is in ${source}.`,
    files: lies ? [source] : Object.keys(files),
    validation: [],
    risks: ['Carts that are already saved were not tried.'],
    questions: question ? [question] : [],
  };
}

async function photograph() {
  const root = realpathSync(mkdtempSync('/var/tmp/swarm-screenshot-'));
  const repo = join(root, 'shop');
  const agent = { command: [process.execPath, script, 'agent'] };
  const settings = { agent: 'author', review: 'reviewer', agents: { author: agent, reviewer: agent } };
  write(join(repo, 'swarm.yaml'), JSON.stringify({ ...settings, checks: ['node --test'], mutants: 3 }));
  write(join(repo, 'test/start.test.mjs'), "import test from 'node:test';\n\ntest('starts', () => {});\n");
  for (const [name, { asks }] of Object.entries(tasks)) {
    write(join(repo, `tasks/${name}.md`), `${asks}, with a test\n`);
    write(join(repo, `src/${name}.mjs`), 'export default () => undefined;\n');
  }
  const env = { PATH: process.env.PATH, HOME: root, SWARM_HOME: join(root, 'state') };
  const run = execa({ cwd: repo, env, extendEnv: false, reject: false });
  const cli = join(project, 'dist/bin/swarm.js');
  await run`git init -q -b main`;
  await run`git add -A`;
  await run`git -c user.name=demo -c user.email=demo@localhost commit -qm Start`;
  await run({ stdio: 'inherit' })`node ${cli} run tasks -j 2`;
  await run({ stdio: 'inherit' })`node ${cli} land`;

  const browser = await chromium.launch({ executablePath: await which('chromium') });
  const server = run`node ${cli} ui --no-open`;
  try {
    const [address] = await once(createInterface(server.stdout), 'line');
    const page = await browser.newPage({ viewport: { width: 1440, height: 960 }, deviceScaleFactor: 1.5 });
    await page.goto(address);
    await page.getByRole('button', { name: /^limit-quantity / }).click();
    await page.getByText('asserts it').waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(project, 'docs/images/ui.png'), animations: 'disabled' });
  } finally {
    await browser.close();
    server.kill();
    await server;
    await run`node ${cli} stop`;
    rmSync(root, { recursive: true, force: true });
  }
}

if (process.argv[2] === 'agent') console.log(JSON.stringify(act()));
else await photograph();
