import { parse } from 'unbash';
import which from 'which';
import { parseCommands } from '../../shell/parse.js';
import { changesShell, failFast, withoutQuoted, withPlainSpaces } from '../../shell/script.js';

// Beside its commands, a Verify line may hold only the words that are listed here. With any other it is refused, and
// the user is asked to reword it: "`grep x` finds nothing" would otherwise become a check for the opposite.

/** Programs that need not be on this machine's PATH, since set-up may install them. */
const TOOLS =
  /^(?:(?:\.{1,2}|~|\.venv|bin|scripts)\/\S+|npm|npx|pnpm|yarn|bunx?|deno|node|tsc|vitest|jest|eslint|python[\d.]*|pytest|uvx?|poetry|tox|ruff|mypy|go|cargo|make|just|mvn|gradle|dotnet|bundle|rake|rspec|php|composer|Rscript|(?:ba|z)?sh|git|grep|rg|cmp|curl|docker|cd|export|source|\.|\[\[?)$/;
const HAS_OPTION = /^[a-z]\S*(?: \S+)? --?[a-z]/;
/** A command that has one of these words unquoted must be in backticks. */
const NEEDS_BACKTICKS =
  /^(?:the|an|that|it|is|are|and|or|then|to|in|at|with|should|must|will|sure|passes|succeeds|works|stays|exits|と|.*[,、，].*|[a-z]+\.)$/i;
const JAPANESE_ENDING = /(?:^|\s)[^\s./=]*[\p{sc=Hiragana}\p{sc=Han}。）]$/u;

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
/** Each code span is replaced by its number between these, while the words around it are read. */
const SLOT = /\uE000(\d+)\uE001/g;
const CAPTION = /^[*_]*[\p{L} ]+[*_]*[:：][*_]*\s*(?=\uE000)/u;
const FOLDER = [
  /(?:^|\(|\s)(?:in|from|inside) (?:the )?`?([\w.~/@-]{1,200}(?:\/|(?=`? (?:dir|folder))))`?(?: directory| dir| folder)?(?:[,:)]|(?=[\s.]|$))/i,
  /^`?([\w.~/@-]{1,200}\/)`?\s*で/,
];
const REMARK =
  /[(（][^()（）]*[)）]|(?:\s[-#]+\s|[—–※]|\.\s|\bincluding\b|\bto (?:make sure|check|confirm|verify|ensure)\b).*/g;
const JOINER = /(?:\b(?:and|then|also|plus)(?: run)?|[,;、，+]|&&|と|および|及び|そして)\s*$/i;
/** All that may be said outside backticks and remarks: to run the commands, and that they pass. */
const PASSES = new RegExp(
  [
    /\b(?:(?:reports|shows) )?(?:no|without) (?:errors|failures)\b|\bno longer fails\b|\bexits? (?:with )?(?:code |status )?0\b/,
    /\b(?:in|from|at) the (?:repo |repository |project )?root\b/,
    /\b(?:pass(?:es|ing)?|succeeds?|successfully|green|clean(?:ly)?|ok|works?|runs?|execute|builds|compiles|completes)\b/,
    /\b(?:make sure|ensure|confirm|check|should|must|is|are|be|stays?|still|and|then|also|plus|both|all|it|that|the|with|tests?)\b/,
    /エラーな[くし]|実行|確認|成功|通過|通[るりっす]|パス|正常|終了|全|両方|及び|テスト|[ぁ-ん](?<!ない|ず|せん)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** These exit 0 when they find something, or whatever they find, so "clean" or "(no matches)" does not mean exit 0. */
const SEARCH = /^(?:git (?:status|grep|diff)|[ef]?grep|rg|find|gofmt)\b(?!.*--(?:exit-code|quiet|check))/;
const ABSENCE = /\b(?:no|not|none|nothing|zero|without|empty|clean)\b|な[いくし]/i;
const OTHER_OUTCOME = /\b(?:prints|expect\w*|(?:should|must) (?:fail|not|print|output|return))\b/i;

/** The commands on one line under a `Verify` label, or `undefined` if the line says anything else. */
export function readCommandLine(line: string): string[] | undefined {
  const text = undecorated(line);
  if (isBareCommand(text)) return [text];
  const place = FOLDER.map((pattern) => pattern.exec(text)).find(
    (match) => match && !isInSpanOrRemark(text, match.index),
  );
  if (!place) return readSpans(text);
  const commands = readSpans(text.replace(place[0], ' '));
  // After several commands, a folder may be meant for the last or for all.
  if (commands === undefined || (place.index > 0 && commands.length > 1)) return undefined;
  return commands.map((command) => failFast(`cd ${place[1]}\n${command}`));
}

/** Whether a text opens with a well-known program, or with a program and an option. */
export function startsAsCommand(line: string): boolean {
  const text = undecorated(line.replaceAll('`', ' ')).replace(/^(?:run |!\s+)?\s*(?:\w+=\S*\s+)*/i, '');
  const [program = '', second = ''] = text.split(/\s+/, 2);
  return (TOOLS.test(program) || HAS_OPTION.test(text)) && !NEEDS_BACKTICKS.test(second);
}

export function codeSpans(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, , code = '']) => code.trim().replace(/^\$\s+/, ''));
}

function undecorated(line: string): string {
  return withPlainSpaces(line)
    .trim()
    .replace(/^\$\s+/, '')
    .replace(/^\*\*(.+)\*\*$|^「([^「」]+)」$|^“([^“”]+)”$/, '$1$2$3');
}

function isBareCommand(text: string): boolean {
  const masked = withoutQuoted(text).replace(/\s#.*/, '');
  // A comma inside a word, as in `--features a,b`, is the program's.
  const words = parseCommands(masked).flatMap(({ words }) => words.map((word) => word.replace(/,(?=\S)/g, '')));
  const needsBackticks = words.some((word) => NEEDS_BACKTICKS.test(word)) || JAPANESE_ENDING.test(masked);
  return !needsBackticks && !/['"`]/.test(masked.replace(CODE_SPAN, '')) && isShell(text) && hasProgram(text);
}

function isShell(text: string): boolean {
  return text !== '' && !parse(text).errors?.length;
}

function hasProgram(text: string): boolean {
  const program = parseCommands(text).find(({ words }) => words.length > 0)?.words[0] ?? '';
  if (TOOLS.test(program) || HAS_OPTION.test(text) || /^[\w.~${}/ -]*\/[\w. -]+$/.test(program)) return true;
  return /^[a-z][\w.+-]*$/.test(program) && which.sync(program, { nothrow: true }) !== null;
}

function isInSpanOrRemark(text: string, at: number): boolean {
  const masked = text.replace(CODE_SPAN, (span) => '_'.repeat(span.length));
  const parts = [...text.matchAll(CODE_SPAN), ...masked.matchAll(REMARK)];
  return parts.some(({ 0: part, index }) => at > index && at < index + part.length);
}

function readSpans(text: string): string[] | undefined {
  const spans = codeSpans(text);
  const spansIn = (part: string): string[] => [...part.matchAll(SLOT)].map(([, at]) => spans[Number(at)] ?? '');
  let count = 0;
  const line = text.replace(CODE_SPAN, () => `\uE000${count++}\uE001`).replace(CAPTION, '');
  const remarks = line.match(REMARK)?.join(' ') ?? '';
  const rest = line.replace(REMARK, ' ');
  const commands = spansIn(rest);
  const [lead = '', ...gaps] = rest.split(/\uE000\d+\uE001/).slice(0, -1);
  const words = rest.replace(SLOT, ' ');

  if (commands.length === 0 || !commands.every(isShell) || !gaps.every((gap) => JOINER.test(gap))) return undefined;
  // In "the `Cart` tests pass", the backticks hold a name.
  if (!/^[\s*_]*(?:run|execute)?\s*$/i.test(lead) && !hasProgram(commands[0] ?? '')) return undefined;
  if (/[\p{L}\p{N}`|<>]/u.test(words.replace(PASSES, '')) || OTHER_OUTCOME.test(remarks)) return undefined;
  if (commands.some((command) => SEARCH.test(command)) && ABSENCE.test(words + remarks)) return undefined;
  // A command in a remark would never run.
  const remarked = [...spansIn(remarks), ...remarks.split(/\b(?:and|then|also|plus|run) /).slice(1)];
  if (remarked.some((part) => startsAsCommand(part) && !/^\S*\/\S*$/.test(part))) return undefined;
  const sharesShell = commands.some((command) => changesShell(command) && parseCommands(command).length === 1);
  return sharesShell ? [failFast(commands.join('\n'))] : commands;
}
