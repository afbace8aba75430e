import { setFlagsFromString } from 'node:v8';

/**
 * For a program that works all night, or streams a long transcript. V8 sizes its heap for the machine and
 * compiles for long hot loops, but these keep little alive.
 */
export function keepHeapLean(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=25 --no-turbo-inlining');
}

/** A worker mostly waits for other processes. The optimizing compilers cost it tens of MiB, and gain it little. */
export function keepWorkerLean(): void {
  keepHeapLean();
  setFlagsFromString('--max-optimized-bytecode-size=0 --no-wasm-tier-up --no-wasm-dynamic-tiering');
}
