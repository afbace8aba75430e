import { failFast, withoutQuoted, withPlainSpaces } from '../../shell/script.js';
import { COMMAND, doubtAbout } from './wording.js';

/** What one line under a `Verify` label holds. */
export type Reading =
  { kind: 'commands'; commands: string[] } | { kind: 'prose' } | { kind: 'unclear'; why: string; hint?: string };

const RUNNER =
  /^(?:!\s+)?(?:\w+=\S*\s+)*(?:(?:\.{1,2}|~|\.venv|bin|scripts)\/\S+|npm|npx|pnpm|yarn|bunx?|deno|node|tsc|vitest|jest|eslint|python[\d.]*|pytest|uvx?|poetry|tox|ruff|mypy|go|cargo|make|just|mvn|gradle|dotnet|bundle|rake|rspec|php|composer|(?:ba|z)?sh|git|grep|rg|test(?= [-!"$])|diff|cmp|curl|docker|cd|\[)(?:\s|$)/;
const OPENS_AS_PROSE =
  /^(?:(?:that|the|all|an?|it|its|no|there|every|each|ensure|confirm|check|run|execute|see|by|with|manually|visually|tests|please|todo|tbd|yes)(?:\s|$)|(?:make|go|test) (?:sure|the|it|an?|to|that|through)\s|[^\0-\x7f])/i;
const OPENS_AS_SENTENCE = /^(?!Rscript\s)[A-Z][a-z]+[,:]?\s/;
const ENDS_AS_PROSE =
  /\s(?:(?:should|must|will) \w+.*|passes|succeeds|(?:is|are|stays) \w+|exits (?:with )?0)\.?$|(?<![&|;!{])\s\([^()]*\)\.?$|(?:こと|する|ます|ください|[をで]\s*(?:実行|確認)|が通る|が成功|[。）])$/;
const ENDS_WITH_AND = /(?:\b(?:and|then|also|plus)(?: run)?|[,;、，+]|&&|と|および|及び|そして)\s*$/i;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const SETS_UP_SHELL = /^(?:cd|export|source|\.) [^;&|]*$/;
const BEFORE_COMMAND = /[,;、，(（+]|&&|\b(?:and|then|also|plus|run|after|before)\b|と|および|そして/i;

const FOLDER = String.raw`(?:the )?\x60?(?<folder>[\w.~/][\w.~/@-]{0,200})(?:(?<=/)\x60?|\x60?(?= (?:dir|folder)))(?: (?:directory|dir|folder))?`;
const IN_FOLDER = new RegExp(
  String.raw`(?<=^|(?:\x60|\brun|\bpasses|\bsucceeds),? \(?)(?:in|from|inside) ${FOLDER}(?=[\s,.:)]|$)`,
  'i',
);
const IN_FOLDER_JAPANESE = new RegExp(String.raw`^${FOLDER}\s*(?:ディレクトリ|フォルダ)?で`);

const DOUBTS = {
  demand: {
    why: 'only their exit status counts, and the words around this one may ask for something else',
    hint: 'Make the command exit 0 when all is well, as in `! grep -r old src` or `cat a.js | grep -q fixed`. Prose belongs under "Done when:"',
  },
  place: {
    why: "they run at the repository's root, and the words around this one may name another place",
    hint: 'Put the folder in the command, as in Verify: `cd api && npm test`',
  },
};
const SEVERAL: Reading = { kind: 'unclear', why: 'this line seems to hold more than one' };

export function readCommandLine(line: string): Reading {
  const text = withPlainSpaces(line)
    .trim()
    .replace(/^\$\s+/, '')
    .replace(/^\*\*(.+)\*\*$|^「([^「」]+)」$|^“([^“”]+)”$/, '$1$2$3');
  const spanStart = text.search(CODE_SPAN);
  const lead = text.slice(0, spanStart);
  // After the start of a command, backticks are the shell's own.
  if (
    spanStart >= 0 &&
    (!/\w/.test(lead) ||
      IN_FOLDER_JAPANESE.test(lead) ||
      /^(?:in|from) /.test(lead) ||
      isProse(lead) ||
      /^[\w ]+[:：]\s*$/.test(lead))
  )
    return readInFolder(text);
  if (isProse(text)) return { kind: 'prose' };
  if (/['"`]/.test(withoutQuoted(text.replace(CODE_SPAN, '')).replace(/\s#.*/, ''))) {
    return { kind: 'unclear', why: 'a quote or backtick is never closed' };
  }
  // The shell would pass the second command to the first as arguments, and never run it.
  const [, ...later] = withoutQuoted(text).split(/,\s+(?:and |then )*|\s(?:and then|and|then|と)\s|[、，]\s*/);
  if (later.some((part) => RUNNER.test(part.replace(/^`/, '')))) return SEVERAL;
  return { kind: 'commands', commands: [text] };
}

/** Whether a line that is not certain to be a check starts like one, with a code span or a well-known program. */
export function looksLikeCommand(line: string): boolean {
  const text = line.trim().replace(/^\$\s+/, '');
  if (/^`+[^`]*\s[^`]*`+$/.test(text)) return true;
  return text.startsWith('`')
    ? RUNNER.test(text.replaceAll('`', ' ').trim())
    : RUNNER.test(text) && !OPENS_AS_PROSE.test(text);
}

function isProse(text: string): boolean {
  return (
    OPENS_AS_PROSE.test(text) ||
    OPENS_AS_SENTENCE.test(text) ||
    ENDS_AS_PROSE.test(withoutQuoted(text).replace(/\s#.*/, ''))
  );
}

function readInFolder(text: string): Reading {
  const place = IN_FOLDER.exec(text) ?? IN_FOLDER_JAPANESE.exec(text);
  if (place === null) return readSpans(text);
  const reading = readSpans(
    text.slice(0, place.index) + text.slice(place.index + place[0].length).replace(/^[,:]/, ''),
  );
  if (reading.kind !== 'commands') return reading;
  // After several commands, a folder may be meant for the last or for all.
  if (place.index > 0 && reading.commands.length > 1) return { kind: 'unclear', ...DOUBTS.place };
  return {
    ...reading,
    commands: reading.commands.map((command) => failFast(`cd ${place.groups?.folder}\n${command}`)),
  };
}

function readSpans(text: string): Reading {
  const commands: string[] = [];
  let wording = '';
  let end = 0;
  for (const span of text.matchAll(CODE_SPAN)) {
    const code = (span[2] ?? '').trim().replace(/^\$\s+/, '');
    const gap = text.slice(end, span.index);
    const opensLine = end === 0 && /^[\s*_]*(?:run\s*|execute\s*|[\p{L} ]+[*_]*[:：][\s*_]*)?$/iu.test(gap);
    const joined = commands.length > 0 && ENDS_WITH_AND.test(gap);
    const onlyJoined =
      joined && /^[\s,]*$/.test(gap.replace(/\band\b/i, '').replace(ENDS_WITH_AND, '')) && !/\.\w+$/.test(code);
    end = span.index + span[0].length;
    const isCommand = opensLine || onlyJoined || (RUNNER.test(code) && (joined || commands.length === 0));
    wording += gap + (isCommand ? COMMAND : '``');
    if (isCommand) commands.push(code);
    else if (RUNNER.test(code) || (joined && /\s/.test(code))) {
      return { kind: 'unclear', why: `it is unclear whether \`${code}\` is a check too` };
    }
  }
  if (commands.length === 0 || commands.includes('')) return { kind: 'prose' };
  wording += text.slice(end);
  if (wording.split(BEFORE_COMMAND).some(startsCommand)) return SEVERAL;
  const doubt = doubtAbout(wording, commands);
  if (doubt) return { kind: 'unclear', ...DOUBTS[doubt] };
  const sharesShell = commands.some((command) => SETS_UP_SHELL.test(command));
  return { kind: 'commands', commands: sharesShell ? [failFast(commands.join('\n'))] : commands };
}

/** In a remark, "just" and "node 20" are words. */
function startsCommand(words: string): boolean {
  return looksLikeCommand(words) && !words.includes(COMMAND) && !/^\s*(?:``|just |\w+ v?\d)/.test(words);
}
