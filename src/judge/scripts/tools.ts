import { isTestCode } from '../test-paths.js';

export interface Tool {
  name: string;
  /** `probe` is a shell test such as `grep` or `diff`. */
  kind: 'test' | 'lint' | 'probe';
  args: string[];
}

const testRunner =
  /(?:^|[ /])(vitest|jest|mocha|ava|tape?|jasmine|pytest|py\.test|unittest|tox|nox|rspec|phpunit|bats|ctest|gotestsum|(?:go|cargo|deno|bun|playwright|dotnet|manage\.py) test|(?:mvnw?|gradlew?)(?= (?:.* )?(?:(?:--)?test|verify|check)(?: |$))|cargo nextest|(?:node|tsx)(?= (?:.* )?--test(?: |$)))(?:\.js)?(?: |$)/;
const linter =
  /(?:^|[ /])(eslint|biome|oxlint|prettier|tsc|ruff|flake8|pylint|mypy|pyright|black|shellcheck|golangci-lint|staticcheck|go vet|cargo (?:clippy|fmt|check))(?: |$)/;
const interpreter = /^(?:(?:ba|z)?sh|node|tsx|python[\d.]*|ruby|source|\.)$/;
const checkerName = /(?:^|[/_.-])(?:tests?|checks?|verify|validate|lint|smoke|ci|gate)(?:[_.-][^/]*)?$/;
const productFolder = /(?:^|\/)(?:src|lib|app|cmd|pkg)\//;

/** What a step checks with, if it checks anything. */
export function toolOf(words: string[]): Tool | undefined {
  const [program = '', ...args] = words;
  if (/^(?:echo|printf|true|:|which|command)$/.test(program) || words.includes('install')) return undefined;
  if (/^(?:grep|rg|diff|cmp|test|\[\[?)$/.test(program)) return { name: program, kind: 'probe', args };
  const line = words.join(' ');
  const runner = testRunner.exec(line);
  const match = runner ?? linter.exec(line);
  if (match?.[1]) {
    const used = line.slice(0, match.index + match[0].trimEnd().length).split(' ').length;
    return { name: match[1], kind: runner ? 'test' : 'lint', args: words.slice(used) };
  }
  const script = programFile(words);
  return script !== undefined && isChecker(script) ? { name: script, kind: 'test', args: [] } : undefined;
}

/** A test runner that swarm knows, as opposed to a script of the project's. */
export function isKnownRunner(tool: Tool | undefined): boolean {
  return tool?.kind === 'test' && testRunner.test(`${tool.name} --test`);
}

/** The file that a step executes. */
export function programFile([program = '', ...args]: string[]): string | undefined {
  if (interpreter.test(program.replace(/.*\//, ''))) return args.find((arg) => !arg.startsWith('-'));
  return program.includes('/') ? program : undefined;
}

/** A check may also run the product itself, and editing that is the work. */
export function isChecker(path: string): boolean {
  return isTestCode(path) || (checkerName.test(path) && !productFolder.test(path));
}

const valued =
  '-k|-m|-g|-t|-run|-skip|-E|--(?:grep|fgrep|filter|skip|ignore[\\w-]*|exclude[\\w-]*|deselect|shard|project|package|bin|select|disable[\\w-]*|test-(?:name|skip)-pattern|test(?:Name|Path\\w*)Patterns?)';
const bare =
  '-short|-u|-list|-A|--(?:lib|doc|bins|no-run|list(?:Tests)?|co|collect-only|dry-run|lf|last-failed|changed|onlyChanged|test-only|update(?:Snapshot)?|snapshot-update|test-update-snapshots|exit-zero|noCheck|no-cov|version|help|pass-on-failing-test-suite|dangerouslyIgnoreUnhandledErrors)';
const narrowing = new RegExp(`(?<=^| )(?:(?:${valued})[= ]\\S+|(?:${bare})(?= |$))`, 'g');

/** The options that make a tool check less. */
export function narrowingOptions(args: string[]): string[] {
  return (args.join(' ').match(narrowing) ?? []).map((option) => option.replace('=', ' '));
}

/** To Gradle, `-x` names a task to leave out. */
const failFast = / (?:(?<!gradlew? .*)-x|--exitfirst|--maxfail[= ]\d+|--bail(?:[= ]\d+)?|--?failfast)(?= |$)/g;

/** The command, set to go on after its first failure, so that nothing hides behind that one. */
export function thorough(command: string): string {
  return command.replace(/[^;&|\n]+/g, (step) => {
    if (!testRunner.test(step.trim())) return step;
    const whole = step.replace(failFast, '').replace(/(?<= -[qvs]*)x(?=[qvs]*(?: |$))/, '');
    if (/ --(?:no-fail-fast|continue)\b/.test(whole)) return whole;
    return whole.replace(/\bcargo test\b/, '$& --no-fail-fast').replace(/(?<=^|[ /])gradlew?(?= )/, '$& --continue');
  });
}

export function stopsAtFirstFailure(words: string[]): boolean {
  return toolOf(words)?.kind === 'test' && words.join(' ').search(failFast) !== -1;
}

/** Without `-v`, Go names no test that passed or was skipped. */
export function verbose(command: string): string {
  return command.replace(/(?<=^|&& |; )go test(?![^;&\n]*(?:[|>]| -v\b| -json\b))(?= |$)/gm, '$& -v');
}
