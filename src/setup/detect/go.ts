import type { Folder, Toolchain } from './folder.js';

export async function detectGo(folder: Folder): Promise<Toolchain | undefined> {
  if (!folder.has('go.mod')) return undefined;
  const setup = folder.has('vendor/modules.txt') ? [] : ['go mod download'];
  return {
    manifest: 'go.mod',
    programs: /^(?:go|gotestsum)$/,
    setup,
    checks: ['go test ./...'],
    leaves: [],
    isWorkspace: false,
    notes: [],
  };
}
