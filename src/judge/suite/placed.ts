import { flatten, isValue, type Node } from '../code/node.js';
import type { Expectation } from './expectations.js';
import { inputsOf } from './subjects.js';
import type { Test } from './test-file.js';

const constant = /^(?:true|false|null|undefined|nil|none|not|!)$/i;

/** An expectation in its test, in the forms that comparing needs. */
export interface Placed extends Expectation {
  test: Test;
  inputs: string;
  /** Its values, constants and negations. */
  outcomes: string[];
  /** Its other words, and its comparisons. */
  shape: string;
}

export function placedIn(test: Test): Placed[] {
  const isOutcome = (node: Node): boolean => isValue(node) || constant.test(node.text);
  return test.expectations.map((expectation) => {
    const tokens = flatten(expectation.nodes);
    const shape = tokens.filter((node) => (node.kind === 'word' || /^[<>]=?$/.test(node.text)) && !isOutcome(node));
    return {
      ...expectation,
      test,
      inputs: inputsOf(expectation.nodes),
      outcomes: tokens.filter(isOutcome).map(({ text }) => text),
      shape: shape.map(({ text }) => text).join(' '),
    };
  });
}
