import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findMutations } from '../../src/judge/mutants/find-mutations.js';
import { mutate } from '../../src/judge/mutants/mutation.js';
import { findAll, parse } from '../../src/judge/syntax/parse.js';

const js = `// Größe 🎉
import { limit } from './limit.js';
export const unit = 'mm';
export const pick = (a, b) => a ?? b;
export class Box extends Shape {
  constructor(size) { super(); this.size = size * 2; }
  *sides() {
    console.log('sides', this.size > 0);
    if (this.flat) return;
    for (const key in this) yield key in limit ? -1 : 1 -+key;
  }
}
export async function fits(box, sizes = []) {
  const open = true;
  return sizes.some((size) => ({ size }).size >= box.size && open);
}
`;
const samples = {
  'a.js': js,
  'crlf.js': js.replaceAll('\n', '\r\n'),
  'a.tsx': `type Mode = 'a' | 'b';
interface Props { open: true; size(): number }
export function Box({ open }: Props): Element;
export function Box({ open }: Props, mode: Mode = 'a'): Element {
  const sizes = new Map<string, number>();
  const width = 3;
  return open ? <b wide={width > 2}>x</b> : <i>{sizes.size + 1}</i>;
}
const first = <T,>(items: T[]): T =>
  items[items.length - 1];
`,
  'a.py': `import logging
LIMIT = 10
def short(a): return a + 1
class Box:
    def area(self): ...
    @property
    def size(self):
        """Größe."""
        # A comment.
        if self.flat:
            logging.debug("flat %s", self.a > 1)
            return 0
        elif self.a is not None and self.b not in LIMIT:
            self.a += 1
        return f"{self.a}" if self.b else 'none'
if __name__ == "__main__":
    short(1 + 2)
`,
  'a.go': `package a
const Limit = 10
type Box struct{ size *int }
func (b *Box) Size() int { return *b.size * 2 }
func Fits(a, b int) (bool, string) {
	log.Printf("%v", a > b)
	if ok := check(a); ok {
		return true, "yes"
	}
	a += 1
	return each(func(c int) bool { return c < a || c == b }), ""
}
`,
  'a.rs': `const LIMIT: usize = 10;
pub const fn double(a: usize) -> usize { a * 2 }
impl<T: Clone + Send> Size for Vec<T> {
    fn size(&self, a: &usize) -> usize {
        debug!("{}", 1 + 2);
        if let Some(x) = self.first() { return 0; }
        if self.is_empty() {
            return 1;
        }
        *a + LIMIT
    }
}
#[cfg(test)]
mod tests {
    #[test]
    fn doubles() { assert!(super::double(1) == 1 + 1); }
}
`,
};
const allLines = (text) => text.split('\n').map((_, index) => index + 1);
const errorsIn = async (path, text) =>
  findAll(await parse(path, text), ({ type, start, end }) => type === 'ERROR' || start === end);

test('every mutant parses, belongs to a changed line, and differs in one line only', async () => {
  const cases = fc
    .constantFrom(...Object.entries(samples))
    .chain(([path, text]) => fc.tuple(fc.constant(path), fc.constant(text), fc.subarray(allLines(text))));
  let count = 0;
  const holds = fc.asyncProperty(cases, async ([path, text, changed]) => {
    const mutations = await findMutations(path, text, changed);
    const old = text.split('\n');
    for (const mutation of mutations) {
      count++;
      const mutant = mutate(text, [mutation]);
      expect(await errorsIn(path, mutant), mutant).toEqual([]);
      expect(changed).toContain(mutation.line);
      const lines = mutant.split('\n');
      const at = lines.findIndex((line, index) => line !== old[index]);
      // Python's `raise` takes a line of its own.
      const rest = lines.length > old.length ? old : old.toSpliced(at, 1);
      expect(lines.toSpliced(at, 1)).toEqual(rest);
      if (mutation.kind === 'fine') expect(at + 1).toBe(mutation.line);
    }
    const ofKind = (wanted) => mutations.filter(({ kind }) => kind === wanted);
    expect(new Set(ofKind('fine').map(({ line }) => line)).size).toBe(ofKind('fine').length);
    expect(await errorsIn(path, mutate(text, ofKind('throw')))).toEqual([]);
  });
  await fc.assert(holds, { seed: 13, numRuns: 120 });
  expect(count).toBeGreaterThan(300);
});

test.for([
  ['a.js', [4, 6, 7, 13, 15], [3, 6, 9, 14, 15]],
  ['a.tsx', [4, 9], [6, 7, 10]],
  ['a.py', [3, 7], [2, 3, 10, 12, 13, 14]],
  ['a.go', [4, 5, 11], [2, 4, 7, 8, 10, 11]],
  ['a.rs', [4], [1, 2, 6, 7, 8, 10]],
])('%s has mutants in its logic, and none in logging, types or tests', async ([path, throwing, fine]) => {
  const mutations = await findMutations(path, samples[path], allLines(samples[path]));
  const linesOf = (wanted) => mutations.filter(({ kind }) => kind === wanted).map(({ line }) => line);
  expect([linesOf('throw'), linesOf('fine')]).toEqual([throwing, fine]);
});

test('a function whose only change is logging or a comment has no mutant', async () => {
  expect(await findMutations('a.js', js, [1, 8])).toEqual([]);
  expect(await findMutations('a.py', samples['a.py'], [8, 9, 11])).toEqual([]);
  expect(await findMutations('a.rs', samples['a.rs'], [5])).toEqual([]);
});
