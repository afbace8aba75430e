// Time and peak memory of `swarm relay` on a 200 MB session and on 5,000 sessions. Run `npm run build` first.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const megabyte = 1024 * 1024;
const cli = fileURLToPath(new URL('../dist/bin/swarm.js', import.meta.url));
const reportPeak = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
const root = realpathSync(mkdtempSync(join(tmpdir(), 'swarm-bench-')));
const [repo, home] = [join(root, 'shop'), join(root, 'home')];

const agents = {
  codex: {
    target: 'claude',
    fixture: 'codex-code-mode',
    file: (id) => `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`,
    // The fixture lacks the 65 KB of instructions that a real rollout has before its task.
    instructions: 65_000,
  },
  claude: {
    target: 'codex',
    fixture: 'claude-work',
    file: (id) => `.claude/projects/shop/${id}.jsonl`,
    instructions: 0,
  },
};

try {
  execFileSync('git', ['init', '-q', repo]);
  const rows = Object.entries(agents).flatMap(([name, agent]) => [
    { name, case: 'preview, 200 MB of short lines', ...longSession(agent, 0) },
    { name, case: 'preview, 200 MB with 20 KB outputs', ...longSession(agent, 20_000) },
    { name, case: 'preview, 200 MB with 2 MB outputs', ...longSession(agent, 2_000_000) },
    { name, case: 'list, 5,000 sessions of 200 MB each', ...manySessions(agent, repo) },
    { name, case: 'list, the same in other repositories', ...manySessions(agent, '/elsewhere') },
  ]);
  console.table(rows);
} finally {
  rmSync(root, { recursive: true });
}

function longSession(agent, outputBytes) {
  const output = 'ok 12 - adds an item to the cart (3 ms)\\n'.repeat(outputBytes / 40);
  const turn = recorded(agent, repo).replaceAll('1 passing', output);
  for (let size = 0, round = 0; size < 200 * megabyte; size += turn.length, round++) {
    save(agent, 'long', turn.replace(/call_|toolu_|msg_|test\.sh|cart\.js/g, `${round}$&`));
  }
  return measure(['preview', agent.target], (stdout) => stdout.includes('Make the cart total 2.'));
}

function manySessions(agent, cwd) {
  const instructions = `${JSON.stringify({ type: 'instructions', text: 'x'.repeat(agent.instructions / 3) })}\n`;
  const text = recorded(agent, cwd).replace('\n', `\n${instructions.repeat(3)}`);
  // The length is a hole, which takes no disk. Reading these files to their ends would take hours.
  for (let id = 0; id < 5000; id++) truncateSync(save(agent, id, text), 200 * megabyte);
  return measure(
    ['list', agent.target, '--json'],
    (stdout) => JSON.parse(stdout).sessions.length === (cwd === repo ? 5000 : 0),
  );
}

function recorded({ fixture }, cwd) {
  const file = new URL(`../test/agents/fixtures/${fixture}.jsonl`, import.meta.url);
  return readFileSync(file, 'utf8').replaceAll('/home/dev/shop', cwd);
}

function save(agent, id, text) {
  const file = join(home, agent.file(id));
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, text);
  return file;
}

function measure(args, isRight) {
  const options = {
    cwd: repo,
    env: { PATH: process.env.PATH, HOME: home },
    encoding: 'utf8',
    maxBuffer: 64 * megabyte,
  };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', reportPeak, cli, 'relay', ...args],
    options,
  );
  const seconds = Number(((performance.now() - started) / 1000).toFixed(1));
  if (status !== 0 || !isRight(stdout)) throw new Error(`swarm relay ${args.join(' ')} went wrong: ${stderr}`);
  rmSync(home, { recursive: true });
  return { seconds, peakMB: Math.round(/peak (\d+)/.exec(stderr)[1] / 1024) };
}
