import type { Folder, Toolchain } from './folder.js';

export async function detectCargo(folder: Folder): Promise<Toolchain | undefined> {
  if (!folder.has('Cargo.toml')) return undefined;
  const isWorkspace = /^\[workspace[\].]/m.test(await folder.read('Cargo.toml'));
  const isLocked = folder.hasLock('Cargo.lock', 'Cargo.toml');
  return {
    manifest: 'Cargo.toml',
    programs: /^cargo$/,
    setup: [isLocked ? 'cargo fetch --locked' : 'cargo fetch'],
    checks: [`cargo test --offline${isWorkspace ? ' --workspace' : ''}`],
    leaves: isLocked ? ['target/'] : ['target/', 'Cargo.lock'],
    isWorkspace,
    notes: [],
  };
}
