import { notifier } from '../src/commands/notifier.js';
import { stopSignal } from '../src/process/stop-signal.js';
import { takeOrders } from '../src/worker/background.js';

await notifier({ ...takeOrders(), signal: stopSignal() });
process.exit();
