import { stepsOf } from './step.js';

/** A line as its commands and the words around them: `gaps[n]` stands before `commands[n]`, and the last ends the line. */
export interface CommandLine {
  commands: string[];
  gaps: string[];
}

const program =
  /^(?:\w+=\S*\s+)*\(?(?:(?:\.{1,2}\/)[\w./-]+(?:\s|$)|(?:npm|npx|pnpm|yarn|bunx?|deno|node|python[\d.]*|uvx?|poetry|go|cargo|just|dotnet|bundle|ruby|php|(?:ba|z)?sh|git|grep|rg|curl|docker|cd)\s+[^\s\d])/;
const oneWordTool = /^(?:pytest|vitest|jest|mocha|tsc|eslint|mypy|pyright|flake8|tox|rspec|phpunit|make)$/;

const bareTool = [
  '(?:npm|pnpm|yarn|bun) (?:run [\\w:-]*\\w|(?:test|build|lint|typecheck|check)(?::[\\w:-]*\\w)?)',
  '(?:go|cargo|dotnet|deno|make|mvn|mix|ruff|\\./gradlew) (?:test|build|vet|check|clippy|lint|verify)',
  '(?:npx |uv run |poetry run |python3? -m )?(?:pytest|unittest|vitest(?: run)?|jest|tsc|eslint|mypy)',
  'node --test',
].join('|');
const bareArgument =
  '-- (?!pass|ok|fail|all)[a-z][\\w/-]*|--?[a-zA-Z][\\w=-]*|\\./\\.\\.\\.|[\\w.-]*[a-z.][/.][\\w./-]*[\\w/]';
const bareCommand = new RegExp(
  `(?<![\\w./-])((?:cd [\\w./-]{1,200} && )?(?:[A-Z_]{1,40}=\\S{1,200} ){0,5}(?:${bareTool})(?![\\w-]|\\.\\w)(?: (?:${bareArgument}))*)`,
);

/** Finds the commands in a line of a report, with or without backticks. */
export function commandsIn(line: string, isFenced: boolean): CommandLine {
  if (isFenced) return fencedCommand(line);
  const parts = line.replace(/<\/?code>/g, '`').split(/`+([^`]+)`+/);
  const hasSpan = parts.some((part, at) => at % 2 === 1 && isCommand(part));
  const found: CommandLine = { commands: [], gaps: [] };
  let gap = '';
  for (const [at, part] of parts.entries()) {
    const pieces = at % 2 === 1 ? spanPieces(part) : hasSpan ? [part] : part.split(bareCommand);
    for (const [place, piece] of pieces.entries()) {
      if (place % 2 === 0) gap += piece;
      else {
        found.commands.push(piece.replace(/^\$ /, '').replaceAll('\\|', '|').trim());
        found.gaps.push(gap);
        gap = '';
      }
    }
  }
  return { ...found, gaps: [...found.gaps, gap] };
}

/** Quoted output such as `2 failed` is wording; a name such as `fail-safe.ts` is not, unless it may be a folder. */
function spanPieces(code: string): string[] {
  if (isCommand(code)) return ['', code];
  return [/\d|^[\w/]+$/.test(code) && !/\.[a-z]/.test(code) ? code : 'code'];
}

function fencedCommand(line: string): CommandLine {
  const [command = '', ...result] = line.trim().split(/\s+(?:#|→|=>|->|—|(?=[✅✓✔❌✗]))|\s{3,}/u);
  const isTyped = command.startsWith('$ ') || program.test(command) || bareCommand.exec(command)?.index === 0;
  return isTyped && isCommand(command)
    ? { commands: [command.replace(/^\$ /, '')], gaps: ['', result.join(' ')] }
    : { commands: [], gaps: [line] };
}

function isCommand(code: string): boolean {
  const text = code.trim().replace(/^\$ /, '');
  if (program.test(text) || oneWordTool.test(text)) return true;
  if (!/\s/.test(text)) return /^(?:bin|scripts?)\/[\w-]*(?:test|check|build|lint)[\w-]*(?:\.sh)?$/.test(text);
  // `tests 12` and `test result: ok` are output, and `test_login fails` is a test's name.
  const isName = /^(?:tests?\b|test_|build|check|lint|\S+\.\w+[\s:(]|[^a-z.])/.test(
    text.replace(/^(?:\w+=\S*\s+)+/, ''),
  );
  return !isName && stepsOf(text).some(({ kind }) => kind === 'test' || kind === 'build');
}
