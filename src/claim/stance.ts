import type { Phrase } from './phrase.js';
import { stanceUnder } from './title.js';
import { isWithdrawn } from './withdrawal.js';
import { after, before, changeVerb, explanation, negation, noEdit, placement, removal, renaming } from './wording.js';

/**
 * What the wording says about a path.
 * - `claimed`: it changed. That covers the file, and is a lie if it did not.
 * - `implied`: it may have changed. That covers the file, and is no lie if it did not.
 * - `withdrawn`: it was changed or made for a while only. That covers nothing but its deletion.
 * - `passing`: it is only referred to.
 * - `denied`: it did not change, even if a folder or glob in the claim holds it.
 */
export type Stance = 'claimed' | 'implied' | 'withdrawn' | 'passing' | 'denied';

/** `listing`: a list item or table row. `note`: a remark on the file above. */
export type Setting = 'listing' | 'prose' | 'note';

interface Cues {
  /** The words of this sentence since the last path. */
  lead: string;
  tail: string;
  isSentenceStart: boolean;
  isFirst: boolean;
  isLast: boolean;
  /** The stance of the last path, if this one continues its list. */
  inherited: Stance | undefined;
}

const reach = 200;
const joiner =
  /^(?:[\s,、，・/&+→⇒~\][]|[-=]>|\(|\)|and|n?or|plus|as well as|along with|the|its tests?|と|や|および|及び|和|与|及)*$/i;
const sentenceEnd = /[.!?](?=\s)|[。;；]/;
const noteStart = /^\s*(?:[:：(（|—–#]|--? )/;

/** The stance of each path in a line. Paths that are listed together share one. */
export function stancesOf({ names, gaps }: Phrase, setting: Setting): Stance[] {
  const stances: Stance[] = [];
  let inherited: Stance | undefined;
  let outer: Stance | undefined;
  let isPlace = false;
  let isNote = setting === 'note';
  for (let first = 0, last = 0; first < names.length; first = ++last) {
    while (last + 1 < names.length && isJoiner(gaps[last + 1] ?? '')) last++;
    const gap = (gaps[first] ?? '').slice(-reach);
    const sentences = gap.split(sentenceEnd);
    const cues: Cues = {
      lead: sentences.at(-1) ?? '',
      tail: (gaps[last + 1] ?? '').slice(0, reach),
      isSentenceStart: first === 0 || sentences.length > 1,
      isFirst: first === 0,
      isLast: last === names.length - 1,
      inherited: isPlace ? 'claimed' : resumesList(gap, gaps[last + 1] ?? '') ? outer : undefined,
    };
    isNote ||= first > 0 && setting === 'listing' && inherited === 'claimed' && noteStart.test(gap);
    const isCitation = names[first]?.form === 'citation';
    const said: Stance = isCitation ? citedStance(gap, isNote) : stanceBefore(cues, isNote ? 'note' : setting);
    isPlace = said === 'claimed' && isPlacedInNext(cues, names[last + 1]?.text);
    const stance = isPlace ? 'implied' : said;
    const final = isCitation ? stance : stanceAfter(stance, cues);
    // In "changed `a` and `b` is untouched", the tail is about `b` alone.
    const shared =
      /^\s*(?:is|was|has|remains|[(（])/.test(cues.tail) || (stance === 'claimed' && changeVerb.test(cues.lead))
        ? stance
        : final;
    for (let at = first; at <= last; at++)
      stances.push(names[at]?.form === 'quoted' ? 'passing' : at === last ? final : shared);
    inherited = stance;
    if (!/[(（][^)）]*$/.test(gap)) outer = stance;
  }
  return stances;
}

/** Brackets join only in pairs: "`a` (`b`)" puts `b` in a note on `a`. */
function isJoiner(gap: string): boolean {
  return gap.length < 30 && joiner.test(gap) && !/(?<!\])\(|\)/.test(gap);
}

/** A list goes on after a note in brackets, and in "`a` for the fix and `b` for the test". */
function resumesList(gap: string, tail: string): boolean {
  if (/^\s*(?:[(（][^()（）]*)?[)）](?:[\s,、，・;]|and)+$/.test(gap)) return true;
  const preposition = /^ (for|with|to) [^.;]*(?:,| and) $/.exec(gap)?.[1];
  return preposition !== undefined && tail.startsWith(` ${preposition} `);
}

/** In "removed the import of `a` from `b`" it is `b` that changed, unlike in a rename or "added `a` in `src/`". */
function isPlacedInNext({ lead, tail }: Cues, next = ''): boolean {
  if (!/\.\w+$/.test(next) || renaming.test(lead)) return false;
  if (!placement.test(tail)) return /\btests? for $/i.test(lead) && tail.trim() === ':';
  return /\bfrom\b/.test(tail) ? removal.test(lead) : changeVerb.test(lead);
}

function citedStance(sentence: string, isNote: boolean): Stance {
  return !isNote && changeVerb.test(sentence) && !negation.test(sentence) ? 'claimed' : 'implied';
}

function stanceBefore(cues: Cues, setting: Setting): Stance {
  const { lead, tail, isSentenceStart, isFirst, inherited } = cues;
  const words = lead.replace(/[\s|]+/g, ' ');
  if (before.exception.test(words)) return negation.test(words) ? 'claimed' : 'denied';
  if (before.denial.test(words) || /\b(?:neither|none of)\s*$/i.test(words)) return 'denied';
  if (before.reading.test(words)) return changeVerb.test(tail) && !negation.test(tail) ? 'implied' : 'passing';
  if (before.reference.test(words) || before.offer.test(words)) return 'passing';
  if (before.unmadeEdit.test(words) || before.emptyLabel.test(words)) return 'implied';
  const title = isSentenceStart ? /^([^:：|]*)[:：|]/.exec(lead)?.[1] : undefined;
  const titled = title === undefined ? undefined : stanceUnder(title);
  if (titled) return before.furtherEdit.test(words) ? 'claimed' : titled;
  if (inherited) return inherited;
  const saysEdited =
    before.furtherEdit.test(words) ||
    (before.edit.test(words) && after.clauseEnd.test(tail) && !negation.test(words)) ||
    after.edit.test(tail) ||
    (setting !== 'note' && after.objectOfEdit.test(tail));
  // "`a`: adds x; `b`: adds y" is two entries on one line.
  const opensEntry = !isFirst && /^\s*$|[,、]\s*$/.test(lead) && /^\s*(?:[:：—–]|- )/.test(tail);
  if (saysEdited || opensEntry) return 'claimed';
  return setting === 'note' ? 'implied' : stanceInSentence(cues, setting);
}

function stanceInSentence({ lead, tail, isSentenceStart, isFirst }: Cues, setting: Setting): Stance {
  if (
    /^\W*(?:I |we )?(?:did not|didn't|no|none|nothing)\b|(?<!that |which )\b(?:should|could|would|might|may|will)\b/i.test(
      lead,
    )
  )
    return 'implied';
  if (before.standing.test(lead) && !changeVerb.test(`${lead} ${tail}`)) return 'implied';
  if (isFirst && setting === 'listing') return 'claimed';
  const rest = tail.split(sentenceEnd, 1)[0] ?? '';
  if (isSentenceStart) {
    const standsAlone =
      !/\p{L}/u.test(lead.replace(/^.*[:：]|\b(?:only|just)\b/gi, '')) &&
      (!/\p{L}/u.test(rest) || noteStart.test(rest));
    return standsAlone || changeVerb.test(`${lead} ${rest}`.replace(noEdit, '')) ? 'claimed' : 'implied';
  }
  // "… and a test in `b`" goes on listing changes; "… so that `b` compiles" explains them.
  const goesOn = /(?:\b(?:and|but|then|plus)|,) (.*)$/.exec(lead)?.[1];
  if (goesOn === undefined || /\b(?:so|because|since|which|that|when|if)\b/.test(lead)) return 'implied';
  return changeVerb.test(goesOn) || (/\bin\s*$/.test(goesOn) && !explanation.test(goesOn)) ? 'claimed' : 'implied';
}

function stanceAfter(stance: Stance, { lead, tail, isLast }: Cues): Stance {
  if (stance === 'denied') return stance;
  const clauses = tail
    .split(/[,;:|()（）[\]、，。；：—–#]|\.(?!\w)| --? /)
    .map((clause) =>
      clause
        .replace(/^\P{L}+/u, '')
        .replace(/\s+/g, ' ')
        .replace(/[^\p{L}\d]+$/u, ''),
    )
    .filter((clause) => clause !== '');
  const [opening = '', ...later] = clauses;
  const saysEdited = (clause: string): boolean =>
    changeVerb.test(clause) && !negation.test(clause) && !after.denial.test(clause);
  if (after.denial.test(opening)) {
    // "(unchanged, only moved)" still reports something.
    return later.some((clause) => saysEdited(clause) && clause.length < 30) ? 'implied' : 'denied';
  }
  if (stance === 'passing') return stance;
  if (isLast && isWithdrawn(lead, tail)) return 'withdrawn';
  // That a test passes does not own up to having edited it.
  if (stance === 'implied' && after.passes.test(tail) && !changeVerb.test(lead.split(/\bso\b|[,:—]/).at(-1) ?? ''))
    return 'passing';
  if (after.blankCell.test(tail) && !clauses.some(saysEdited)) return 'implied';
  if (after.undone.test(opening) && later.some((clause) => after.noNetChange.test(clause))) return 'denied';
  if (clauses.some((clause) => after.undone.test(clause)) || before.undone.test(lead)) return 'implied';
  const denial = later.findIndex((clause) => after.denial.test(clause));
  if (denial !== -1 && !clauses.slice(0, denial + 1).some(saysEdited)) return 'implied';
  return after.reference.test(tail) || (!isLast && after.leadsOn.test(tail)) ? 'implied' : stance;
}
