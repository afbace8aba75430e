import { keepPackageFiles } from '../src/config/package.js';

keepPackageFiles();
// Or the bundle would run the SDK's schemas before it has set zod up.
await import('zod');

export const { serveMcp } = await import('../src/mcp/serve.js');
