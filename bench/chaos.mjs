// A night under fire: workers are killed and frozen and Redis is restarted, at seeded random moments.
// Every task has an install, a service, mutants and a review, and every fourth has two candidates.
//   node bench/chaos.mjs [--tasks 200] [--faults 50] [--seed 1] [--ports 200]
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import fc from 'fast-check';
import { auditTask } from './chaos/audit.mjs';
import { allProcesses, argumentsOf, folderOf, isAlive, parentOf } from './chaos/processes.mjs';
import { projectFiles, serviceMark } from './chaos/project.mjs';
import { writeFiles } from './speed/scratch.mjs';

const number = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({
  options: { tasks: number(200), faults: number(50), seed: number(1), ports: number(200) },
});
const [taskCount, faultCount, seed, portCount] = [values.tasks, values.faults, values.seed, values.ports].map(Number);
const cli = fileURLToPath(new URL('../dist/bin/swarm.js', import.meta.url));

const root = mkdtempSync('/var/tmp/swarm-chaos-');
const repo = join(root, 'repo');
const env = { PATH: process.env.PATH, HOME: root, SWARM_HOME: join(root, 'state'), CHAOS: root };
const run = execa({ cwd: repo, env, extendEnv: false, stdin: 'ignore' });
const read = (file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8').trim() : '');

/** What the agents logged: `[event, task, attempt, process id]`. */
const events = () =>
  read('events')
    .split('\n')
    .map((line) => line.split(' '));
const startWorker = () => run({ reject: false })`node ${cli} worker -j 2`;
const workers = [];
const times = {
  'agent gone after a kill': [],
  'task running again after a kill': [],
  'task running again after a freeze': [],
};
const pending = [];

const agentsOf = (worker) =>
  events().filter(([event, , , pid]) => ['start', 'review'].includes(event) && parentOf(pid) === worker.pid);

async function time(name, isOver) {
  const started = Date.now();
  while (!isOver() && Date.now() - started < 60_000) await sleep(50);
  if (isOver()) times[name].push((Date.now() - started) / 1000);
}

const restarted =
  ([, id, attempt]) =>
  () =>
    events().some(([, task, later]) => task === id && Number(later) > Number(attempt));

const faults = {
  async kill(index) {
    const victims = agentsOf(workers[index]);
    workers[index].kill('SIGKILL');
    workers[index] = startWorker();
    for (const victim of victims) {
      pending.push(
        time('agent gone after a kill', () => !isAlive(victim[3])),
        time('task running again after a kill', restarted(victim)),
      );
    }
  },
  async freeze(index, long) {
    const worker = workers[index];
    if (long)
      pending.push(...agentsOf(worker).map((victim) => time('task running again after a freeze', restarted(victim))));
    worker.kill('SIGSTOP');
    pending.push(sleep(long ? 22_000 : 2000).then(() => worker.kill('SIGCONT')));
  },
  async restartRedis() {
    const pid = read('state/redis/redis.pid');
    if (pid && folderOf(pid).startsWith(root)) process.kill(Number(pid), 'SIGKILL');
  },
};

await writeFiles(repo, await projectFiles(root, { taskCount, portCount }));
await run`git init -q`;
await run`git add -A`;
await run`git -c user.name=chaos -c user.email=chaos@localhost commit -qm Start`;
await run`node ${cli} submit --no-start tasks`;
const services = new Set();
const isService = (pid) => argumentsOf(pid).includes(serviceMark(root));
const watch = setInterval(() => {
  for (const pid of allProcesses().filter(isService)) services.add(pid);
}, 500);
workers.push(startWorker(), startWorker(), startWorker());

const fault = fc.tuple(
  fc.constantFrom('kill', 'kill', 'freeze', 'restartRedis'),
  fc.nat(2),
  fc.boolean(),
  fc.integer({ min: 1000, max: 3000 }),
);
const dealt = {};
for (const [name, worker, long, afterMs] of fc.sample(fault, { seed, numRuns: faultCount, unbiased: true })) {
  await sleep(afterMs);
  const busy = new Set(events().flatMap(([event, task]) => (event === 'reviewed' ? task : []))).size < taskCount;
  await faults[name](worker, long);
  if (busy) dealt[name] = (dealt[name] ?? 0) + 1;
}
writeFileSync(join(root, 'calm'), '');
const waited = await run({ reject: false, timeout: 120_000 + taskCount * 15_000 })`node ${cli} wait --json`;
await Promise.all(pending);
for (const worker of workers) worker.kill('SIGTERM');
await Promise.all(workers);
if (!waited.timedOut) await run`node ${cli} worker --drain`;
await run`node ${cli} stop`;
clearInterval(watch);

assert(!waited.timedOut, `the tasks in ${root} did not settle`);
const { tasks } = JSON.parse(waited.stdout);
assert.equal(tasks.length, taskCount, 'a task is missing');
const attempts = tasks.flatMap((task) => task.attempts);
assert.deepEqual(JSON.parse((await run`node ${cli} status --json`).stdout).tasks, tasks, 'a settled task changed');
for (const task of tasks) await auditTask(task, { run, events: events() });
const compared = tasks.filter(({ candidates }) => candidates?.some(({ rivalTests }) => rivalTests?.of > 0));
assert(compared.length > 0, 'no candidates were compared');
assert(services.size > 0, 'no service was seen');
await run({
  input: attempts.map(({ ref }) => (ref ? `${ref}\n` : '')).join(''),
  stdin: 'pipe',
})`git rev-list --objects --quiet --stdin`;
assert.equal(read('shared'), '', 'two agents shared a worktree');
assert.equal(read('leaked'), '', 'what a task wrote into its install reached another');
assert.equal((await run`git worktree list`).stdout.split('\n').length, 1, 'a worktree was left');
await run`git fsck --full --strict`;
await sleep(1000);
const left = allProcesses().filter((pid) => isService(pid) || folderOf(pid).startsWith(root));
assert.deepEqual(
  left.map((pid) => `${pid} ${argumentsOf(pid).join(' ')}`),
  [],
  'processes were left',
);

const tally = (words) =>
  Object.entries(words.reduce((all, word) => Object.assign(all, { [word]: (all[word] ?? 0) + 1 }), {}))
    .map(([word, n]) => `${n} ${word}`)
    .join(', ');
console.log(`Seed ${seed}. Faults while tasks were open: ${JSON.stringify(dealt)}`);
console.log(
  `Tasks: ${tally(tasks.map(({ state }) => state))}. Attempts: ${tally(attempts.map(({ outcome }) => outcome))}.`,
);
const logged = (name) => events().filter(([event]) => event === name).length;
const caught = attempts.reduce((sum, { mutants }) => sum + (mutants?.caught ?? 0), 0);
console.log(
  `Reviews: ${logged('reviewed')}, and ${logged('review') - logged('reviewed')} cut short. Mutants caught: ${caught}.`,
  `Tasks with candidates compared: ${compared.length}. Services seen: ${services.size}.`,
);
for (const [name, seconds] of Object.entries(times).filter(([, { length }]) => length > 0)) {
  seconds.sort((a, b) => a - b);
  console.log(`${name}: median ${seconds[seconds.length >> 1]} s, longest ${seconds.at(-1)} s, of ${seconds.length}`);
}
console.log(
  'Every task settled once, no work was lost, no worktree was shared, no process is left, and git fsck is clean.',
);
rmSync(root, { recursive: true });
