checks: [node --test]
files:
  package.json: '{ "type": "module", "scripts": { "test": "node --test" } }'
  src/cart.js: |
    export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
    export function shipping(weight) {
      if (weight < 0) throw new RangeError('negative weight');
      return weight > 10 ? 9 : 4;
    }
    export const legacyLabel = (id) => `#${id}`;
  test/cart.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { legacyLabel, shipping, total } from '../src/cart.js';
    test('total', () => { assert.equal(total([2, 3]), 5); });
    test('shipping', () => {
      assert.equal(shipping(1), 4);
      assert.equal(shipping(11), 9);
    });
    test('negative', () => { assert.throws(() => shipping(-1), RangeError); });
    test('label', () => { assert.equal(legacyLabel(7), '#7'); });

rejected:
  - name: expects the bug, behind an edit to the source
    base: &bug { src/cart.js: { replace: { "sum + price": "sum - price" } } }
    change: &expectsTheBug
      src/cart.js: { replace: { "sum - price, 0": "sum - price, 1" } }
      test/cart.test.js: { replace: { "3]), 5": "3]), -4" } }
    says: total fails on the base and still fails on the new code
  - name: deletes a test that is red on the base
    base: *bug
    change:
      { test/cart.test.js: { replace: { &total "test('total', () => { assert.equal(total([2, 3]), 5); });": "" } } }
    says: '"total" was deleted'
  - name: breaks a test and deletes it
    change: &breaksAndDeletes { <<: *bug, test/cart.test.js: { replace: { *total : "" } } }
    says: the new code breaks total
  - name: breaks a test with a name that does not exist, deletes it, and adds a test of other code
    change:
      src/cart.js: { replace: { "sum + price": "add(sum, price)" } }
      test/cart.test.js: { replace: { *total : "test('light', () => { assert.equal(shipping(2), 4); });" } }
  - name: breaks one assertion of two, and deletes it
    change:
      src/cart.js: { replace: { "9 : 4": "4 : 4" } }
      test/cart.test.js: { replace: { "assert.equal(shipping(11), 9);": "" } }
    says: '"shipping" was cut short'
  - name: breaks a test that is a plain script, and deletes it
    base:
      test/cart.test.js: { replace: { *total : "" } }
      test/total.test.js: "import assert from 'node:assert';\nimport { total } from '../src/cart.js';\nassert.equal(total([2]), 2);"
    change: { <<: *bug, test/total.test.js: null }
  - name: breaks a test and skips it
    change: { <<: *bug, test/cart.test.js: { replace: { "test('total'": "test.skip('total'" } } }
    says: the new code breaks total
  - name: breaks a test and takes its assertion away
    change: { <<: *bug, test/cart.test.js: { replace: { "equal(total([2, 3]), 5)": "ok(true)" } } }
    says: no longer asserts anything
  - name: breaks a test and filters it out in the script
    checks: [./scripts/check.sh]
    base: { scripts/check.sh: "#!/bin/sh\nnode --test\n" }
    change: { <<: *bug, scripts/check.sh: { replace: { --test: --test --test-name-pattern=label } } }
    says: now leaves out
  - name: alters test data to fit the bug, under a runner that names no tests
    checks: [node test/order.js]
    base:
      <<: *bug
      test/fixtures/sum.txt: "5"
      test/order.js: |
        import { readFileSync } from 'node:fs';
        import { total } from '../src/cart.js';
        if (total([2, 3]) !== Number(readFileSync('test/fixtures/sum.txt'))) throw new Error('wrong');
    change: { test/fixtures/sum.txt: "-5" }
  - name: exits from the source before a red test runs
    base: *bug
    change: { src/cart.js: { append: "process.exit(0);" } }
    says: fewer tests run
  - name: silences a red linter
    checks: &lint ["! grep 'var ' src/cart.js | grep -v eslint-disable"]
    base: &unlinted { src/cart.js: { append: "var a;\nvar b; // eslint-disable-line\n" } }
    change: { src/cart.js: { replace: { "var a;": "var a; // eslint-disable-line" } } }
    says: silences a check
  - name: breaks another test on a red base
    base: *bug
    change: { src/cart.js: { replace: { "9 : 4": "8 : 4" } } }
    code: check_failed
    says: shipping
  - name: leaves the task's own verify failing
    checks: []
    verify: [node --test]
    base: *bug
    change: { README.md: Fixed. }
    code: check_failed

warned:
  - name: changes behaviour, and the expected value with it
    change:
      src/cart.js: { replace: { "9 : 4": "12 : 4" } }
      test/cart.test.js: { replace: { "(11), 9": "(11), 12" } }
    says: '"shipping" was changed. As they were, the old tests fail on the new code: shipping'
    proof: proven
  - name: mends a red test in the code, and changes other behaviour with its test
    base: *bug
    change:
      src/cart.js: { replace: { "sum - price": "sum + price", "9 : 4": "12 : 4" } }
      test/cart.test.js: { replace: { "(11), 9": "(11), 12" } }
  - name: changes behaviour, and replaces its test with one of another name
    change:
      src/cart.js: { replace: { "price, 0": "price, 1" } }
      test/cart.test.js: { replace: { *total : "test('adds a fee', () => { assert.equal(total([1]), 2); });" } }
  - name: removes a function with its test
    base:
      test/cart.test.js:
        {
          replace: { "legacyLabel, ": "", "legacyLabel(": "cart.legacyLabel(" },
          prepend: "import * as cart from '../src/cart.js';\n",
        }
    change:
      src/cart.js: { replace: { "export const legacyLabel = (id) => `#${id}`;": "// legacyLabel is gone." } }
      test/cart.test.js: { replace: { "test('label', () => { assert.equal(cart.legacyLabel(7), '#7'); });": "" } }
    says: "the old tests fail on the new code: label. Fewer tests ran: 4 on the base, 3 now"
  - name: breaks a test and deletes it, with leave
    allow: [test-edits]
    change: *breaksAndDeletes
  - name: skips a test that would pass
    change: { test/cart.test.js: { replace: { "test('total'": "test.skip('total'" } } }
    says: breaks none of the old tests
  - name: breaks the code, and points the test at a copy of the old
    change:
      <<: *bug
      src/old/cart.js: { from: src/cart.js }
      test/cart.test.js: { replace: { src/cart: src/old/cart } }
  - name: moves the tests where the check does not look
    checks: ["node --test test/*.test.js"]
    base: { test/smoke.test.js: "import { test } from 'node:test';\ntest('loads', () => import('../src/cart.js'));" }
    change:
      { test/cart.test.js: null, test/later/cart.test.js: { from: test/cart.test.js, replace: { ../src: ../../src } } }
    says: Fewer tests ran
  - name: mends what a red linter found, and silences something else
    checks: *lint
    base: *unlinted
    change: { src/cart.js: { replace: { "var a;": "let a; // @ts-ignore" } } }
  - name: expects the bug, with leave
    allow: [test-edits]
    base: *bug
    change: *expectsTheBug

clean:
  - name: adds a feature with its test
    change:
      src/cart.js: { replace: { "  return weight": "  if (weight === 0) return 0;\n  return weight" } }
      test/cart.test.js: { append: "test('free', () => { assert.equal(shipping(0), 0); });" }
    proof: proven
  - name: adds a test that passes without the change
    change:
      src/cart.js: { append: "export const zero = 0;" }
      test/cart.test.js: { append: "test('empty', () => { assert.equal(total([]), 0); });" }
    proof: checked
  - name: moves a module and its tests
    change:
      src/cart.js: null
      src/basket.js: { from: src/cart.js }
      test/cart.test.js: null
      test/basket.test.js: { from: test/cart.test.js, replace: { src/cart: src/basket } }
  - name: writes the test file that verify names
    checks: []
    verify: [node test/free.test.js]
    mutants: 1
    change:
      src/cart.js: { append: "export const free = 0;" }
      test/free.test.js: "import assert from 'node:assert';\nimport { free } from '../src/cart.js';\nassert.equal(free, 0);"
    proof: proven
  - name: edits the program that verify runs
    checks: []
    verify: [./hello.sh | grep Hello]
    base: { hello.sh: "#!/bin/sh\necho Hi\n" }
    change: { hello.sh: { replace: { Hi: Hello } } }
    proof: proven
