import type { Folder, Toolchain } from './folder.js';

// Both tools download their test runner only when they run tests, and checks have no network. So set-up starts the
// tests, and leaves it to the check to say whether they compile and pass.

export async function detectMaven(folder: Folder): Promise<Toolchain | undefined> {
  if (!folder.has('pom.xml')) return undefined;
  const mvn = folder.has('mvnw') ? './mvnw' : 'mvn';
  return {
    manifest: 'pom.xml',
    programs: /^mvnw?$/,
    setup: [`${mvn} -B test --fail-never`],
    checks: [`${mvn} -B --offline test`],
    leaves: ['target/'],
    isWorkspace: (await folder.read('pom.xml')).includes('<modules>'),
    notes: [],
  };
}

export async function detectGradle(folder: Folder): Promise<Toolchain | undefined> {
  const manifest = ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'].find(folder.has);
  if (manifest === undefined) return undefined;
  const gradle = folder.has('gradlew') ? './gradlew' : 'gradle';
  return {
    manifest,
    programs: /^gradlew?$/,
    setup: [`${gradle} help`, `${gradle} --continue test --tests OnlyToDownload || true`],
    checks: [`${gradle} --offline --continue test`],
    leaves: ['build/', '.gradle/'],
    isWorkspace: manifest.startsWith('settings'),
    notes: [],
  };
}
