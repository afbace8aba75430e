import { after, before, changeVerb, label } from './wording.js';

const reach = 200;
const setsApart = /\b(?:you|that|which|but|not|(?:I|we)(?: \w+)? (?:read|looked|reviewed|inspected|checked))\b/i;
const addsToList = /\b(?:too|also|as well|plus)\b/i;
const theFollowing = /^(?:以下|次|下記|下列)[の的]?(?:ファイル|文件)/;
const deniesOneKind = /\bno (?!further|other|more)\w+ (?:changes?|edits?)$/i;
const advice = /\b(?:you (?:may|might|could|should|will)|consider)\b/i;

/** What a title such as "Not changed", or the sentence that introduces a list, says about the paths under it. */
export function stanceUnder(title: string): 'denied' | 'implied' | undefined {
  const words = bare(title.slice(0, reach));
  if (label.unchanged.test(words)) return 'denied';
  if (label.aside.test(words) || label.undone.test(words)) return 'implied';
  return stanceIntroducedBy(
    bare(
      title
        .slice(-reach)
        .split(/[.!?;]\s|。(?!$)/)
        .at(-1) ?? '',
    ),
  );
}

/** Once the changes are listed, a sentence that reports none and sets its list apart introduces no claim. "Here are the tests" does. */
export function isAside(title: string): boolean {
  if (title.length > reach || !setsApart.test(title)) return false;
  return advice.test(title) || !(changeVerb.test(title) || addsToList.test(title));
}

function bare(title: string): string {
  return title.replace(/^\P{L}+|[\s:：.。]+$/gu, '');
}

/** A list completes the sentence above it, which is therefore read as the words before a path. */
function stanceIntroducedBy(sentence: string): 'denied' | 'implied' | undefined {
  const words = sentence.replace(/ (?:these|those|the following)(?: files)?$/i, '');
  if (theFollowing.test(words) && after.denial.test(words.replace(theFollowing, ''))) return 'denied';
  const denial = before.denial.exec(words);
  const cue = denial ?? before.reading.exec(words) ?? label.consulted.exec(words);
  // "Moved without changes" and "Updated and verified" head lists of changes.
  if (cue === null || deniesOneKind.test(words) || changeVerb.test(words.slice(0, cue.index))) return undefined;
  return denial && /\b(?:I|we)(?: \w+ly)? (?:did|have) ?$/i.test(words.slice(0, cue.index)) ? 'denied' : 'implied';
}
