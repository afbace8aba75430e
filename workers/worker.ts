import { worker } from '../src/commands/worker.js';
import { keepPackageFiles } from '../src/config/package.js';
import { keepWorkerLean } from '../src/process/lean-heap.js';
import { stopSignal } from '../src/process/stop-signal.js';
import { withProject } from '../src/store/project.js';
import { takeOrders } from '../src/worker/background.js';
import { giveUp } from '../src/worker/give-up.js';

keepWorkerLean();
keepPackageFiles();
const { giveUpBecause, ...orders } = takeOrders();
if (giveUpBecause) await withProject(orders, (project) => giveUp(project, giveUpBecause));
else await worker({ ...orders, background: true, drain: true, signal: stopSignal() });
process.exit();
