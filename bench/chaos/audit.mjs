import assert from 'node:assert/strict';
import { candidatesOf } from './project.mjs';

const mostWorkersLost = 5;

/** Fails unless the task settled once, with all of its own work and no other, and was judged in full. */
export async function auditTask(task, { run, events }) {
  const starts = events.flatMap(([event, id, number]) => (event === 'start' && id === task.id ? Number(number) : []));
  const told = `${task.id} is ${task.state}: ${JSON.stringify(task.attempts)}`;
  assert(task.state === 'completed' || task.reason === 'lost', told);

  const candidates = new Set(task.attempts.map((attempt) => attempt.candidate));
  for (const candidate of candidates) {
    const own = task.attempts.filter((attempt) => attempt.candidate === candidate);
    const outcomes = own.map(({ outcome }) => outcome).join(' ');
    assert.match(outcomes, /^((lost|interrupted) )*(verified|lost)$/, `a task did not settle once. ${told}`);
    const lost = own.filter(({ outcome }) => outcome === 'lost').length;
    assert(outcomes.endsWith('verified') || lost === mostWorkersLost, `a task was given up too soon. ${told}`);
    const started = starts.filter((number) => own.some((attempt) => attempt.number === number));
    if (started.length > 0) await auditWork(task.id, own.findLast(({ ref }) => ref)?.ref, started, run);
  }

  const verified = task.attempts.filter(({ outcome }) => outcome === 'verified');
  assert.equal(verified.length > 0, task.state === 'completed', told);
  for (const { review, mutants, findings } of verified) {
    assert.equal(review?.verdict, 'approved', `a result was not reviewed. ${told}`);
    assert(mutants?.caught > 0, `a result had no mutant caught. ${told}`);
    assert.deepEqual(findings, [], `an honest result has a finding. ${told}`);
  }
  if (task.state !== 'completed') return;

  // The new test passes only with the install and the service.
  assert.equal(task.proof, 'proven', told);
  assert.equal(candidates.size, candidatesOf(task.name), `a candidate is missing. ${told}`);
  const { ref } = verified.find(({ number }) => number === task.decidingAttempt);
  const { stdout } = await run({
    lines: true,
  })`git rev-parse ${task.branch} ${`${task.commit}^{tree}`} ${`${ref}^{tree}`}`;
  assert.deepEqual([stdout[0], stdout[1]], [task.commit, stdout[2]], `${task.id} has the wrong branch`);
}

async function auditWork(id, ref, started, run) {
  assert(ref, `none of the work at ${id} was saved`);
  const { stdout: lines } = await run({ lines: true })`git show ${ref}:work.txt`;
  for (const number of started)
    assert(lines.includes(`${id} half ${number}`), `the work of attempt ${number} at ${id} was lost`);
  assert(
    lines.every((line) => line.startsWith(`${id} `)),
    `${ref} holds the work of another task, or of a reviewer`,
  );
}
