import { parentPort } from 'node:worker_threads';
import { type JobRequest, jobs } from '../src/judge/syntax/jobs.js';

parentPort?.on('message', ({ name, args }: JobRequest) => {
  (jobs[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (result) => parentPort?.postMessage({ result }),
    (error: unknown) => parentPort?.postMessage({ error }),
  );
});
