import { worker } from '../src/commands/worker.js';
import { keepHeapLean } from '../src/process/lean-heap.js';
import { stopSignal } from '../src/process/stop-signal.js';
import { takeOrders } from '../src/worker/background.js';

keepHeapLean();
await worker({ ...takeOrders(), background: true, drain: true, signal: stopSignal() });
process.exit();
