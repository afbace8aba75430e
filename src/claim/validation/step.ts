import { posix } from 'node:path';
import { parseCommands } from '../../shell/parse.js';

/** A simple command, reduced so that different spellings of one job compare equal. */
export interface Step {
  /** The program with its subcommand or script: `npm test` stands for `pnpm run test` too. */
  tool: string;
  /** `build` includes linters and type checkers. `shell` is a builtin that only prepares or prints. */
  kind: 'test' | 'build' | 'shell' | 'other';
  /** Where the script says that it runs; empty if it does not say. */
  folder: string;
  /** The files and filters that narrow it. */
  targets: string[];
  /** The flags and variables that may change its result. */
  options: string[];
  next: string;
}

const wrapper =
  /^(?:time|env|exec|command|nice|sudo|xvfb-run|corepack|g?timeout(?: -\S+)*(?: \d\S*)+|(?:npx|bunx|uvx|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|(?:uv|poetry|pipenv|pdm|hatch) run)(?: --(?:with|extra|group) \S+| -\S+)*|(?:python|py)[\d.]* -m|(?:ba|z)?sh(?= [^-])) /;
const packageManager = /^(?:npm|pnpm|yarn|bun)$/;
const hasSubcommand =
  /^(?:npm|go|cargo|make|just|git|deno|dotnet|mvnw?|gradlew?|mix|swift|rake|ruff|composer|flutter)$/;
const builtin = /^(?:cd|pushd|popd|export|unset|set|source|\.|echo|printf|true|pwd|sleep|exit|mkdir|)$/;
const testTool = /test|\bspec|\be2e|^(?:jest|mocha|ava|tox|nox|rspec|phpunit|playwright|cypress|bats)\b/;
const buildTool =
  /build|lint|check|compile|verify|^(?:(?:vue-)?tsc|mypy|pyright|ruff|flake8|biome|prettier|rubocop|make|mvnw?|gradlew?|go vet|cargo (?:clippy|fmt)|npm (?:tsc|types))\b/;
const interpreter = /^(?:node|python|ruby|tsx)$/;

const folderFlag = /^(?:--prefix|--cwd|--dir|--directory|-C)=/;
const filterFlag =
  /^(?:-[ktmgpwF]|--?(?:run|skip)|--(?:grep|filter|workspace|package|project|ignore|deselect|exclude|testNamePattern|testPathPatterns?|test-name-pattern))=|^--(?:lf|last-failed|lib|doc|changed|onlyChanged)$/;
const takesValue =
  /^(?:-[ktmgpwFCnjcD]|-(?:run|skip|count|timeout|tags)|--(?:prefix|cwd|dir|directory|grep|filter|package|project|ignore|deselect|exclude|testNamePattern|test-name-pattern|(?:test-)?reporter|maxWorkers|tb|config|features|timeout|pool))$/;
const cosmetic =
  /^(?:--|-[qvsx]+|-r[a-zA-Z]|--?(?:quiet|silent|verbose|run|ci|runInBand|nocapture|no-header|(?:no-)?colou?r|(?:test-)?reporter|tb|count|maxWorkers|watch(?:All)?|pretty|offline|[nj])(?:=.*)?|(?:CI|NO_COLOR|FORCE_COLOR|TERM|\w*CACHE\w*|TMPDIR)=.*)$/;
const onlyAsks = /^--(?:help|version|list\w*|collect-only|co)$/;

export function stepsOf(script: string): Step[] {
  let folder = '';
  return parseCommands(script).map(({ assignments, words, next }) => {
    if (/^(?:cd|pushd)$/.test(words[0] ?? '')) folder = entered(folder, words[1] ?? '');
    return { ...stepOf([...assignments, ...words], folder), next };
  });
}

function stepOf(words: string[], start: string): Omit<Step, 'next'> {
  const { program, variables, rest } = withoutWrappers(words);
  const args = withValuesJoined(rest);
  const flags = args.filter((arg) => arg.startsWith('-') && !folderFlag.test(arg));
  const operands = args.filter((arg) => !/^[-+]/.test(arg));
  const tool = toolOf(program, operands, flags);
  const paths = operands.map((operand) => operand.replace(/^\.\/|\/$/g, '')).filter((path) => !/^\.*$/.test(path));
  const options = [...variables, ...flags].filter((flag) => !filterFlag.test(flag) && !cosmetic.test(flag));
  return {
    tool,
    kind: flags.some((flag) => onlyAsks.test(flag)) ? 'other' : kindOf(tool),
    folder: entered(start, args.find((arg) => folderFlag.test(arg))?.replace(folderFlag, '') ?? ''),
    targets: [...paths, ...flags.filter((flag) => filterFlag.test(flag))],
    options,
  };
}

function withoutWrappers(words: string[]): { program: string; variables: string[]; rest: string[] } {
  const variables: string[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] ?? '';
    const program = posix.basename(word).replace(/^python[\d.]+$/, 'python');
    const prefix = wrapper.exec([program, ...words.slice(at + 1, at + 12)].join(' '))?.[0];
    if (/^\w+=/.test(word)) {
      variables.push(word);
      at += 1;
    } else if (prefix === undefined) return { program, variables, rest: words.slice(at + 1) };
    else at += prefix.trim().split(' ').length;
  }
  return { program: '', variables, rest: [] };
}

function withValuesJoined(args: string[]): string[] {
  const joined: string[] = [];
  for (const arg of args) {
    if (takesValue.test(joined.at(-1) ?? '') && !arg.startsWith('-')) joined.push(`${joined.pop()}=${arg}`);
    else joined.push(arg);
  }
  return joined;
}

/** Takes the words that belong to the tool's name off the front of `operands`. */
function toolOf(program: string, operands: string[], flags: string[]): string {
  const name = packageManager.test(program) ? 'npm' : program;
  if (/^(?:npm|vitest)$/.test(name) && /^run(?:-script)?$/.test(operands[0] ?? '')) operands.shift();
  if (name === 'node' && flags.includes('--test')) return 'node --test';
  if (interpreter.test(name)) return `${name} ${posix.normalize(operands.shift() ?? '')}`;
  return hasSubcommand.test(name) ? `${name} ${operands.shift()?.replace(/^t$/, 'test') ?? ''}`.trim() : name;
}

function kindOf(tool: string): Step['kind'] {
  if (builtin.test(tool)) return 'shell';
  // The shell's own `test`, git's `checkout` and a script given inline are none of the project's checks.
  if (/^test$|^git |^\S+ .*[\s(]/.test(tool)) return 'other';
  if (testTool.test(tool)) return 'test';
  return buildTool.test(tool) ? 'build' : 'other';
}

function entered(folder: string, target: string): string {
  const path = /^[/~$]/.test(target) ? posix.join('/', target) : posix.join(folder, target);
  return path.replace(/\/$/, '').replace(/^\.$/, '');
}
