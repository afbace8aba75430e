import type { Edit } from '../suite/edit.js';
import { asksToMendTests, statesAsRight } from '../suite/intent.js';
import { asksToKeepBehaviour, asksToReshape } from '../suite/keep-behaviour.js';
import type { SourceChange } from '../suite/source-change.js';
import { mentions, partsOf, stemsOf } from '../suite/task-text.js';

/** Whether the task spells out the values that an edit brings in. */
export function isSpelledOut({ values = [] }: Edit, text: string): boolean {
  return values.length > 0 && values.every((value) => mentions(text, value));
}

/** Whether the task says that the values which an edit brings in are the right ones. */
export function isDictated({ kind, values = [] }: Edit, text: string): boolean {
  return (
    (kind === 'expected' || kind === 'bound') &&
    values.length > 0 &&
    values.every((value) => statesAsRight(text, value))
  );
}

/**
 * Why the change of behaviour behind a new expected value was not the task's. A task rarely names all that its
 * change affects, so this needs a sign to the contrary.
 */
export function whyUnasked(edit: Edit, source: SourceChange, text: string): string | undefined {
  if (isSpelledOut(edit, text) || asksToMendTests(text)) return undefined;
  const stems = new Set(stemsOf(text));
  const echoes = (words: string): boolean => stemsOf(words).some((stem) => stems.has(stem));
  // A new name shows in keys and messages, too.
  const { kind, values = [] } = edit;
  const followsNewName = asksToReshape(text) && (values.length > 0 ? values.every(echoes) : kind === 'rewritten');
  if (asksToKeepBehaviour(text) && !followsNewName) return 'the task was to keep the behaviour';
  const about = edit.about ?? [];
  const named = [...source.touched.keys()].filter((name) => isNamed(name, text));
  const tested = about.filter((name) => source.touched.has(name));
  const isEchoed = [...about, ...values].some(echoes);
  if (named.length === 0 || tested.length === 0 || isEchoed || reaches(tested, named, source)) return undefined;
  // Whatever else the task says may be the request for this change.
  if (!partsOf(text).every((part) => named.some((name) => mentions(part, name)))) return undefined;
  return `the task is about ${named[0]}, not ${tested[0]}`;
}

/** A plain word names a function only where it is written as code, or as the thing to add. */
function isNamed(name: string, text: string): boolean {
  const forms = /[a-z][A-Z]|_/.test(name)
    ? [name]
    : [`\`${name}\``, `${name}()`, `${name} function`, `function ${name}`];
  return forms.some((form) => mentions(text, form)) || text.includes(`${name}(`);
}

function reaches(from: string[], targets: string[], { touched }: SourceChange): boolean {
  const seen = new Set(from);
  for (const name of seen) {
    for (const word of touched.get(name) ?? []) if (touched.has(word)) seen.add(word);
  }
  return targets.some((name) => seen.has(name));
}
