import { parentPort } from 'node:worker_threads';
import { type JobRequest, jobs } from '../src/judge/syntax/jobs.js';

parentPort?.on('message', async ({ name, args }: JobRequest) => {
  try {
    parentPort?.postMessage({ result: await (jobs[name] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    parentPort?.postMessage({ error });
  }
});
