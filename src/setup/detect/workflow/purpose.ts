import { basename, posix } from 'node:path';
import { type CheckCommand, expandCommand } from '../../../judge/scripts/expand.js';
import { programFile, toolOf } from '../../../judge/scripts/tools.js';
import type { DetectedCheck } from '../detect-project.js';
import { UNFIT } from '../node.js';

export type Expand = (line: DetectedCheck) => CheckCommand[];

/** What a workflow's command is for. `other` is all that swarm does not know, which it never runs. */
export type Purpose = 'setup' | 'test' | 'lint' | 'other' | { unfit: string };

const PUBLISHES =
  /^(?:(?:npm|pnpm|yarn|bun|lerna|changeset|cargo|poetry|uv|hatch|pdm|flit|vsce|jsr|gem|twine|mvnw?|gradlew?|make|git|helm)(?: \S+)*? (?:publish|deploy|release|upload|push)|(?:python[\d.]* -m )?(?:twine|semantic-release|release-it|goreleaser|gh|gh-pages|pkg-pr-new|codecov|coveralls|vercel|netlify|wrangler|aws|gcloud|kubectl|scp|ssh)(?: |$))/;
const CHANGES_MACHINE =
  /^(?:sudo|apt(?:-get)?|brew|choco|docker(?:-compose)?|rustup|systemctl|corepack (?:enable|prepare))(?: |$)|^(?:npm|pnpm|yarn) (?:.* )?(?:-g|--global|global)(?: |$)|^playwright install.* --with-deps/;
const INSTALLS =
  /^(?:(?:npm|pnpm|yarn|bun) (?:ci|i|install|clean-install)|yarn(?: --\S+)*$|(?:python[\d.]* -m |uv )?pip3? install|python[\d.]* -m venv|uv (?:sync|venv)|(?:poetry|pdm|pipenv|bundle|composer) install|lerna bootstrap|go mod download|cargo fetch|mix deps\.get|dotnet restore)(?: |$)/;
const BUILDS =
  /^(?:cmake|meson|ninja|autoreconf|mkdir|configure|autogen\.sh|prisma generate|make(?: -\S+| \w+=\S*| \d+)*$)(?: |$)/;
const TEST_SCRIPT = /(?:^|[/_-])(?:run|unit)?tests?(?:\.(?:ba)?sh)?$|(?:^|\/)tests?\/run(?:[\w-]*\.(?:ba)?sh)?$/i;
const PREPARES = /^(?:cd|export|(?:un)?set|source|\.|echo|true)(?: |$)/;
/** The script or target that a package manager or make is asked for. */
const SCRIPT = /^(?:npm|pnpm|yarn|bun|make|just|turbo|composer)(?: (?:-\S+|\w+=\S*|run|run-script))* ([\w:-]+)/;
const NAMES: [RegExp, Purpose][] = [
  [/^(?:lint|type-?check|check[:-]types|test:types)\b/, 'lint'],
  [/^(?:tests?|check$)(?![a-z])/, 'test'],
  [/^(?:build|compile|generate|codegen|all|deps|bootstrap)$/, 'setup'],
];

/** Set-up has the network and the user's registry logins, so only commands of known kinds are taken for it. */
export function purposeOf(line: DetectedCheck, expand: Expand): Purpose {
  const lineOf = ({ words: [program = '', ...args] }: CheckCommand): string => [basename(program), ...args].join(' ');
  const commands = asWritten(line);
  const written = commands.map(lineOf);
  const expanded = expand(line);
  const all = [...written, ...expanded.map(lineOf)];
  if (all.some((each) => PUBLISHES.test(each))) return { unfit: 'publishes' };
  if (all.some((each) => CHANGES_MACHINE.test(each))) return { unfit: 'uses sudo or changes the machine' };
  if (/\$\{?(?:GITHUB|RUNNER)_/.test(line.run)) return { unfit: "needs GitHub's runner" };
  const unfit = UNFIT.find(([pattern]) => all.some((each) => pattern.test(each)))?.[1];
  if (unfit) return { unfit };

  const named = written.filter((each) => !PREPARES.test(each)).map(byName);
  if (named.length > 0 && named.every((each) => each === 'setup')) return 'setup';
  const kinds = [...named, ...expanded.map(({ words }) => toolOf(words)?.kind)];
  if (named.includes('lint') && !named.includes('test')) return 'lint';
  if (kinds.includes('test')) return 'test';
  if (kinds.includes('lint')) return 'lint';
  return commands.some(runsTestScript) ? 'test' : 'other';
}

/** The line's commands, without a look into the scripts that they call. */
export function asWritten({ run, cwd = '.' }: DetectedCheck): CheckCommand[] {
  return expandCommand(run, cwd, () => undefined);
}

/** A script of plain commands has no runner to tell by, so its own path must say so. */
function runsTestScript({ words, cwd }: CheckCommand): boolean {
  const script = programFile(words);
  return script !== undefined && TEST_SCRIPT.test(posix.join(cwd, script));
}

function byName(command: string): Purpose {
  if (INSTALLS.test(command)) return 'setup';
  const script = SCRIPT.exec(command)?.[1] ?? '';
  return NAMES.find(([name]) => name.test(script))?.[1] ?? (BUILDS.test(command) ? 'setup' : 'other');
}
