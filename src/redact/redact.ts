import { findAssignments } from './assignments.js';
import { findForms, formsOf } from './known-forms.js';
import { findPrivateKeys } from './private-keys.js';
import { findCredentials, findProviderKeys } from './shapes.js';
import { hide, type Span } from './spans.js';
import { findDespiteCodes } from './terminal-codes.js';
import { isReference } from './values.js';
import { valuesBelow } from './values-below.js';

export type Redact = (text: string) => string;

/** A mask can lay bare a secret that was glued to the hidden one. The limit keeps the time linear. */
const mostPasses = 4;

/** Hides secrets by their shape, by their name, and by the values given. */
export function createRedactor(knownSecrets: string[] = [], cover: typeof hide = hide): Redact {
  const forms = formsOf(knownSecrets);
  return (text) => {
    let result = text;
    for (let pass = 0; pass < mostPasses; pass++) {
      const next = cover(
        result,
        findDespiteCodes(result, (view) => findAll(view, forms)),
      );
      if (next === result) break;
      result = next;
    }
    return result;
  };
}

function findAll(text: string, forms: string[]): Span[] {
  return [
    ...findForms(text, forms),
    ...findPrivateKeys(text),
    ...findProviderKeys(text),
    ...findCredentials(text).filter(({ start, end }) => !isReference(text.slice(start, end))),
    ...findAssignments(text),
    ...valuesBelow()(text),
  ];
}
