import type { Folder, Toolchain } from './folder.js';

export async function detectCmake(folder: Folder): Promise<Toolchain | undefined> {
  if (!folder.has('CMakeLists.txt')) return undefined;
  const build = folder.files.some((file) => /^build(?:\/|$)/i.test(file)) ? '.build' : 'build';
  const lists = await Promise.all(
    folder.files.filter((file) => /CMakeLists\.txt$|\.cmake$/.test(file)).map(folder.read),
  );
  const hasTests = lists.some((text) => /^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im.test(text));
  // A Makefile beside it may be the way to the tests.
  if (!hasTests && (await detectMake(folder))) return undefined;
  const options = (lists.join('\n').match(/(?<=^\s*option\s*\(\s*)\w+/gim) ?? []).filter((name) =>
    /^(?:\w+_)?(?:BUILD|ENABLE)_TEST(?:S|ING)?$/i.test(name),
  );
  const configure = [`cmake -S . -B ${build}`, ...new Set(options.map((name) => `-D${name}=ON`))].join(' ');
  const compile = `cmake --build ${build} --parallel 4`;
  return {
    manifest: 'CMakeLists.txt',
    programs: /^(?:cmake|ctest|make|ninja)$/,
    setup: [`${configure} && echo '*' > ${build}/.gitignore`],
    checks: [hasTests ? `${compile} && ctest --test-dir ${build} --output-on-failure` : compile],
    leaves: [],
    isWorkspace: true,
    notes: hasTests ? [] : ['CMakeLists.txt enables no tests, so its check only builds.'],
  };
}

export async function detectMake(folder: Folder): Promise<Toolchain | undefined> {
  const manifest = ['GNUmakefile', 'makefile', 'Makefile'].find(folder.has);
  if (manifest === undefined) return undefined;
  const rules = (await folder.read(manifest)).match(/^[^\s#:=][^#:=\n]*(?=:(?!:?=))/gm) ?? [];
  const targets = rules.flatMap((rule) => rule.trim().split(/\s+/));
  const target = ['test', 'tests', 'check'].find((name) => targets.includes(name));
  if (target === undefined) return undefined;
  const checks = [`make ${target}`];
  return { manifest, programs: /^make$/, setup: [], checks, leaves: [], isWorkspace: true, notes: [] };
}
