#!/usr/bin/env node
/** These may outlast an upgrade, which deletes the files that a command would load later. */
const lasting = ['run', 'worker', 'exec', 'wait', 'verify', 'land', 'ui'];

// Both are the same program, so an argument that only looks like one of these does no harm.
if (process.argv.some((word) => lasting.includes(word))) await import(new URL('lasting.js', import.meta.url).href);
else await import('./main.js');

export {};
