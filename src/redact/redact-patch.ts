import { inflateSync } from 'node:zlib';
import { findSecrets } from './find-secrets.js';
import { formsOf } from './known-forms.js';
import { createRedactor, type Redact } from './redact.js';
import { hideByLine, mask } from './spans.js';

const startOfPart = /(?<=\n)(?=diff --git |@@ |GIT binary patch\n)/;
const base85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const largestBinary = 64 * 1024 * 1024;

/** Redacts what git prints as a diff. Every line of text keeps its place and its `+` or `-`. */
export function createPatchRedactor(knownSecrets: string[]): Redact {
  const redact = createRedactor(knownSecrets, hideByLine);
  const forms = formsOf(knownSecrets);
  const redactPart = (part: string): string => {
    if (part.startsWith('GIT binary patch\n')) return holdsSecret(part, forms) ? `GIT binary patch\n${mask}\n\n` : part;
    if (!part.startsWith('@@ ')) return redact(part);
    const [heading = '', ...lines] = part.split('\n');
    const contents = redact(lines.map((line) => line.slice(1)).join('\n')).split('\n');
    return [redact(heading), ...lines.map((line, index) => line.charAt(0) + contents[index])].join('\n');
  };
  return (patch) => patch.split(startOfPart).map(redactPart).join('');
}

/** Anyone can unpack a binary patch. Only sure secrets count, since random bytes look like an assignment now and then. */
function holdsSecret(part: string, forms: string[]): boolean {
  const [, ...blocks] = part.split(/^(?:literal|delta) \d+\n/m);
  return blocks.some((block) => {
    try {
      const bytes = inflateSync(fromBase85(block), { maxOutputLength: largestBinary });
      // Without its zero bytes, UTF-16 reads as plain text.
      const text = bytes.toString().replaceAll('\0', '');
      return findSecrets(text.replace(/[\p{Cc}\uFFFD]+/gu, '\n'), forms).length > 0;
    } catch {
      // Too large to search, so it is not shown.
      return true;
    }
  });
}

/** Each line starts with its length, which zlib does not need. */
function fromBase85(block: string): Buffer {
  const digits = block.replace(/^.|\n/gm, '');
  const bytes = Buffer.alloc((digits.length / 5) * 4);
  for (let group = 0; group < digits.length / 5; group++) {
    let value = 0;
    for (const digit of digits.slice(group * 5, group * 5 + 5)) value = value * 85 + base85.indexOf(digit);
    bytes.writeUInt32BE(value, group * 4);
  }
  return bytes;
}
