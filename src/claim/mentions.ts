import { type Entry, entriesOf } from './entries.js';
import { type Phrase, phraseOf } from './phrase.js';
import { spanReader } from './spans.js';
import { type Setting, type Stance, stancesOf } from './stance.js';
import { isAside, stanceUnder } from './title.js';
import { isFolder, type TreeIndex } from './tree-index.js';

/** One path as the report writes it, with what the report says about it. */
export interface Mention {
  name: string;
  stance: Stance;
  /** The folder under which it is listed, as written, with a trailing slash; or empty. */
  folder: string;
  /** Shared by a line and the notes under it. */
  topic: Topic;
  /** It opens its line, and is not just part of a sentence. */
  isSubject: boolean;
}

export interface Topic {
  /** The start of the line's wording, without its paths. */
  words: string;
  isProse: boolean;
}

/** A line that later ones may belong to. */
interface Parent {
  entry: Entry;
  folder: string;
  stance?: Stance | undefined;
  /** Set if the line is about a file, which makes the lines under it notes. */
  topic?: Topic | undefined;
  /** A folder that only heads a list of its files claims nothing itself. */
  header?: Mention | undefined;
}

const editMark = /[\s([](?:modified|changed|edited|updated)[)\]]?$/i;

export function mentionsOf(section: string, index: TreeIndex): Mention[] {
  const readSpans = spanReader();
  const parents: Parent[] = [];
  const entries = entriesOf(section);
  const marksEdits = entries.some(({ kind, text }) => kind === 'branch' && editMark.test(text));
  let hasListed = false;
  return entries.flatMap((entry) => {
    while (parents.length > 0 && !holds(parents.at(-1) as Parent, entry)) parents.pop();
    const parent = parents.at(-1);
    const phrase = phraseOf(readSpans(entry.text), index);
    const mentions = mentionsIn(phrase, entry, parent);
    // A drawn tree that marks what was edited shows its unmarked files only for orientation.
    if (marksEdits && entry.kind === 'branch' && phrase.gaps.join('').trim() === '') {
      for (const mention of mentions) mention.stance = 'implied';
    }
    if (parent?.header && mentions[0]?.isSubject) parent.header.stance = 'passing';
    const next = parentFor(phrase, entry, mentions, parent, index);
    if (hasListed && entry.kind === 'paragraph' && mentions.length === 0 && isAside(entry.text))
      next.stance ??= 'implied';
    hasListed ||= mentions.some(({ stance }) => stance === 'claimed');
    parents.push(next);
    return mentions;
  });
}

function holds(parent: Parent, entry: Entry): boolean {
  if (parent.entry.depth >= entry.depth) return false;
  if (parent.entry.kind !== 'paragraph' || entry.depth > 0) return true;
  // Only a title introduces the list below it; a finished sentence stands alone.
  if (parent.stance === 'denied' && /^(?:以下|次の|下記)/.test(parent.entry.text)) return true;
  return parent.entry.text.length < 80 ? !/[.。]$/.test(parent.entry.text) : /[:：]$/.test(parent.entry.text);
}

function mentionsIn(phrase: Phrase, entry: Entry, parent: Parent | undefined): Mention[] {
  const opensLine = !/\p{L}/u.test(phrase.gaps[0] ?? '');
  const setting = settingOf(phrase, entry, parent, opensLine);
  const words = phrase.gaps.slice(0, 20).join(' ').slice(0, 400);
  const topic = (setting === 'note' ? parent?.topic : undefined) ?? { words, isProse: setting === 'prose' };
  return stancesOf(phrase, setting).map((stance, at) => ({
    name: phrase.names[at]?.text ?? '',
    stance: stance === 'claimed' || stance === 'implied' ? (parent?.stance ?? stance) : stance,
    folder: parent?.folder ?? '',
    topic,
    isSubject: at === 0 && opensLine && setting !== 'note',
  }));
}

function settingOf({ gaps }: Phrase, entry: Entry, parent: Parent | undefined, opensLine: boolean): Setting {
  if (entry.kind === 'git') return 'listing';
  const isEntry = opensLine && /^\W*$|^\s*(?:[,:：(（|—–#→]|--?>? )/.test((gaps[1] ?? '').slice(0, 40));
  if (parent?.topic && (entry.depth > 0 || !isEntry)) return 'note';
  // Fenced text may be code, so only a path at the start of a line, or after a one-word label, is an entry.
  if (entry.kind === 'code')
    return opensLine || /^\W*\w+(?: file)?:\s+$/.test((gaps[0] ?? '').slice(0, 60)) ? 'listing' : 'note';
  return entry.kind === 'paragraph' && !isEntry ? 'prose' : 'listing';
}

function parentFor(
  phrase: Phrase,
  entry: Entry,
  mentions: Mention[],
  above: Parent | undefined,
  index: TreeIndex,
): Parent {
  const inherited = { entry, folder: above?.folder ?? '', stance: above?.stance, topic: above?.topic };
  const [first] = mentions;
  if (first === undefined) {
    const isTitle = entry.kind === 'heading' || entry.kind === 'paragraph' || above?.topic === undefined;
    const stance = (isTitle ? stanceUnder(phrase.gaps[0] ?? '') : undefined) ?? above?.stance;
    return { ...inherited, stance, topic: entry.kind === 'heading' ? undefined : above?.topic };
  }
  if (mentions.length === 1 && (first.name.endsWith('/') || isFolder(first.name.replace(/^\.\//, ''), index))) {
    const name = first.name.replace(/\/?$/, '/');
    const isBare = entry.kind === 'branch' || !first.isSubject || !/\p{L}/u.test(phrase.gaps[1] ?? '');
    const nested = (inherited.folder + name).replace(/^\.\//, '');
    // The top of a drawn tree is often the project's name, which is no folder in it.
    const folder = [nested, name.replace(/^\.\//, '')].find((path) => isFolder(path, index)) ?? inherited.folder;
    return { ...inherited, folder, header: isBare ? first : undefined };
  }
  return entry.kind === 'git' || (entry.kind === 'paragraph' && !first.isSubject)
    ? inherited
    : { ...inherited, topic: first.topic };
}
