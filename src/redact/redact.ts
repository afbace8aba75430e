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
  const redact = (text: string, passes: number): string => {
    const spans = findDespiteCodes(text, (view) => findAll(view, forms));
    const hidden = cover(text, spans);
    return hidden === text || passes === 1 ? hidden : redact(hidden, passes - 1);
  };
  return (text) => redact(text, mostPasses);
}

function findAll(text: string, forms: string[]): Span[] {
  return [
    ...findForms(text, forms),
    ...findPrivateKeys(text),
    ...findProviderKeys(text),
    ...findCredentials(text).filter(({ value }) => !isReference(value)),
    ...findAssignments(text),
    ...valuesBelow()(text),
  ];
}
