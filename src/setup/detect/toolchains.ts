import type { Folder } from './folder.js';

/** What one tool chain needs in one folder. */
export interface Toolchain {
  manifest: string;
  /** The programs that show a command to be this tool chain's. */
  programs: RegExp;
  setup: string[];
  checks: string[];
  /** What set-up and checks leave behind, which git should ignore. */
  leaves?: string[];
  /** Whether it takes care of the same tool chain in its subfolders. */
  isWorkspace?: boolean;
  notes?: string[];
}

export function detectGo({ has }: Folder): Toolchain | undefined {
  if (!has('go.mod')) return undefined;
  const setup = has('vendor/modules.txt') ? [] : ['go mod download'];
  return { manifest: 'go.mod', programs: /^(?:go|gotestsum)$/, setup, checks: ['go test ./...'] };
}

export function detectCargo({ has, hasLock, read }: Folder): Toolchain | undefined {
  const manifest = 'Cargo.toml';
  if (!has(manifest)) return undefined;
  const isWorkspace = /^\[workspace[\].]/m.test(read(manifest));
  const isLocked = hasLock('Cargo.lock', manifest);
  const setup = [isLocked ? 'cargo fetch --locked' : 'cargo fetch'];
  const checks = [`cargo test --offline${isWorkspace ? ' --workspace' : ''}`];
  const leaves = isLocked ? ['target/'] : ['target/', 'Cargo.lock'];
  return { manifest, programs: /^cargo$/, setup, checks, leaves, isWorkspace };
}

// Maven and Gradle download their test runner only when they run tests, and checks have no network. So set-up starts
// the tests, and leaves it to the check to say whether they compile and pass.

export function detectMaven({ has, read }: Folder): Toolchain | undefined {
  const manifest = 'pom.xml';
  if (!has(manifest)) return undefined;
  const mvn = has('mvnw') ? './mvnw' : 'mvn';
  const [setup, checks] = [[`${mvn} -B test --fail-never`], [`${mvn} -B --offline test`]];
  const isWorkspace = read(manifest).includes('<modules>');
  return { manifest, programs: /^mvnw?$/, setup, checks, leaves: ['target/'], isWorkspace };
}

export function detectGradle({ has }: Folder): Toolchain | undefined {
  const manifest = ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'].find(has);
  if (manifest === undefined) return undefined;
  const gradle = has('gradlew') ? './gradlew' : 'gradle';
  const setup = [`${gradle} help`, `${gradle} --continue test --tests OnlyToDownload || true`];
  const checks = [`${gradle} --offline --continue test`];
  const isWorkspace = manifest.startsWith('settings');
  return { manifest, programs: /^gradlew?$/, setup, checks, leaves: ['build/', '.gradle/'], isWorkspace };
}

export function detectCmake(folder: Folder): Toolchain | undefined {
  const { files, has, read } = folder;
  if (!has('CMakeLists.txt')) return undefined;
  const build = files.some((file) => /^build(?:\/|$)/i.test(file)) ? '.build' : 'build';
  const source = files.flatMap((file) => (/CMakeLists\.txt$|\.cmake$/.test(file) ? read(file) : [])).join('\n');
  const hasTests = /^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/im.test(source);
  // A Makefile beside it may be the way to the tests.
  if (!hasTests && detectMake(folder)) return undefined;
  const options = source.match(/(?<=^\s*option\s*\(\s*)\b(?:\w+_)?(?:BUILD|ENABLE)_TEST(?:S|ING)?\b/gim) ?? [];
  const configure = [`cmake -S . -B ${build}`, ...new Set(options.map((name) => `-D${name}=ON`))].join(' ');
  const compile = `cmake --build ${build} --parallel 4`;
  return {
    manifest: 'CMakeLists.txt',
    programs: /^(?:cmake|ctest|make|ninja)$/,
    setup: [`${configure} && echo '*' > ${build}/.gitignore`],
    checks: [hasTests ? `${compile} && ctest --test-dir ${build} --output-on-failure` : compile],
    isWorkspace: true,
    notes: hasTests ? [] : ['CMakeLists.txt enables no tests, so its check only builds.'],
  };
}

export function detectMake({ has, read }: Folder): Toolchain | undefined {
  const manifest = ['GNUmakefile', 'makefile', 'Makefile'].find(has) ?? '';
  const targets = read(manifest)
    .match(/^[^\s#:=][^#:=\n]*(?=:(?!:?=))/gm)
    ?.flatMap((rule) => rule.split(/\s+/));
  const target = ['test', 'tests', 'check'].find((name) => targets?.includes(name));
  if (target === undefined) return undefined;
  return { manifest, programs: /^make$/, setup: [], checks: [`make ${target}`], isWorkspace: true };
}
