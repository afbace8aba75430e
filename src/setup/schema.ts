import { join } from 'node:path';
import { configSchema } from '../config/json-schema.js';
import { openRepository } from '../git/repository.js';
import { writeWhole } from '../publish/status-files.js';
import { SCHEMA_FILE } from './detect/render-config.js';

/** Puts the JSON Schema where the first line of a swarm.yaml from `init` tells editors to look. */
export async function writeSchema({ cwd = '.' } = {}): Promise<{ schema: 1; file: string }> {
  const file = join((await openRepository(cwd)).cwd, SCHEMA_FILE);
  await writeWhole(join(file, '../.gitignore'), '*\n');
  await writeWhole(file, `${JSON.stringify(configSchema(), null, 2)}\n`);
  return { schema: 1, file };
}
