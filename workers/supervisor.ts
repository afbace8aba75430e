import { superviseWorker } from '../src/worker/supervisor.js';

process.exit(await superviseWorker(JSON.parse(process.argv[2] ?? '{}')));
