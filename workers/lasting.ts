import { keepPackageFiles } from '../src/config/package.js';

keepPackageFiles();
await import('../src/cli/main.js');
