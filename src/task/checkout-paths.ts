import { type Letter, MARKS, shellLetters } from '../shell/letters.js';
import { escapeFor } from '../shell/script.js';

interface Checkout {
  /** Every absolute path by which the user's checkout is known, such as a link and its real path. */
  roots: string[];
  home: string;
}

// Japanese has no spaces, so in text its letters may touch a path. They continue the path only as a folder's name.
const JAPANESE_NAME = String.raw`[\p{sc=Han}\p{sc=Katakana}ー]+`;
const TEXT_NAME = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d_]`;
const TEXT_BEFORE = `(?<!${TEXT_NAME}|[/~$}-]|(?<!\\.\\.)\\.|/${JAPANESE_NAME})`;
const TEXT_AFTER = `(?![-.+@~]*${TEXT_NAME}|[-_]\\p{L}|${JAPANESE_NAME}/)`;
const COMMAND_BEFORE = String.raw`(?<![\p{L}\p{M}\p{N}_./~$})*-])`;
const COMMAND_AFTER = String.raw`(?![\p{L}\p{M}\p{N}_.+@~*?$-])`;
/** What may stand right before a path although it ends like a name: `file://`, `-I`, `${DIR:-`. */
const PREFIX = String.raw`(?<=file://|(?:^|\s)-[A-Za-z]|:-)`;
/** `/x/shop/../lib` is outside the checkout. */
const STAYS_INSIDE = String.raw`(?!/\.\.(?![\w.]))`;
const RUNS_ITS_ARGUMENT = /(?:\b(?:ba|z|da)?sh(?:\s+-\w+)*\s+-\w*c|\beval)\s+$/;

/** Points paths into the user's checkout at the same files in `worktree`. */
export function retargetText(text: string, from: Checkout, worktree: string): string {
  return text.replace(rootPattern(from, TEXT_BEFORE, TEXT_AFTER), () => worktree);
}

/** The same for an `sh -c` command, where `worktree` is quoted to suit the place where it lands. */
export function retargetCommand(command: string, from: Checkout, worktree: string): string {
  const letters = shellLetters(command);
  const seen = letters.map(({ value }) => value).join('');
  let result = '';
  let done = 0;
  for (const { 0: root, index } of seen.matchAll(rootPattern(from, COMMAND_BEFORE, COMMAND_AFTER))) {
    const first = letters[index];
    const last = letters[index + root.length - 1];
    if (first === undefined || last === undefined) continue;
    const isScript = MARKS[first.quoting] !== '' && RUNS_ITS_ARGUMENT.test(command.slice(0, first.openedAt));
    if (!isScript && nameGoesOn(first, letters[index + root.length])) continue;
    const path = isScript ? escapeForInnerShell(worktree, letters, first) : worktree;
    // The old path may have opened or closed a quote on its way, as in "$HOME"/shop.
    const requote = first.quoting === last.quoting ? '' : MARKS[first.quoting] + MARKS[last.quoting];
    result += command.slice(done, first.start) + escapeFor(first.quoting, path) + requote;
    done = last.end;
  }
  return result + command.slice(done);
}

function rootPattern({ roots, home }: Checkout, before: string, after: string): RegExp {
  const homeFolder = home.replace(/\/+$/, '');
  const spellings = roots
    .map((root) => root.replace(/\/+$/, ''))
    .filter((root) => root !== '')
    .flatMap((root) => [root, root.normalize('NFC'), root.replaceAll(' ', '\\ ')])
    // Longest first, in case one root lies inside another.
    .sort((a, b) => b.length - a.length)
    .flatMap((root) => {
      if (!`${root}/`.startsWith(`${homeFolder}/`)) return [literal(root)];
      // A lone "~" in text means "about".
      const below = literal(root.slice(homeFolder.length)) || '(?=/)';
      return [literal(root), String.raw`(?:~|\$HOME|\$\{HOME\})${below}`];
    });
  return new RegExp(
    `(?=[/~$])(?:${before}|${PREFIX})(?:${spellings.join('|') || '(?!)'})${after}${STAYS_INSIDE}`,
    'gu',
  );
}

// "/x/shop copy" and /x/shop\ copy name another folder.
function nameGoesOn(first: Letter, next: Letter | undefined): boolean {
  if (next?.value !== ' ') return false;
  const isEscaped = next.end - next.start > 1;
  return isEscaped || (MARKS[next.quoting] !== '' && first.start <= next.openedAt + 1);
}

// In `sh -c 'cd /x/shop'` a second shell reads the path, after the first has taken its quotes off.
function escapeForInnerShell(worktree: string, letters: Letter[], first: Letter): string {
  const script = letters.filter(({ start }) => start > first.openedAt);
  const at = script.indexOf(first);
  const inner = shellLetters(script.map(({ value }) => value).join(''));
  return escapeFor(inner.find(({ end }) => end > at)?.quoting ?? 'none', worktree);
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
