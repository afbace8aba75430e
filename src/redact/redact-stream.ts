import { Transform } from 'node:stream';
import { couldBeKeyLine, keyMaterial, leavesKeyOpen } from './private-keys.js';
import type { Redact } from './redact.js';
import { isJson, redactJson } from './redact-json.js';
import { hide, mask } from './spans.js';
import { findShown, withoutCodes } from './terminal-codes.js';
import { valuesBelow } from './values-below.js';

const newline = 0x0a;
const longestLine = 8 * 1024 * 1024;
/** What stays of a longer line. It is redacted before it is cut, so no secret is cut in half. */
const keptCharacters = 64 * 1024;
/** More lines than the longest key has, with room for other output in between. */
const keyLines = 300;

/** Bytes in, redacted text out, line by line. A line of JSON stays JSON, and a line over 8 MiB is cut. */
export function redactLines(redact: Redact): Transform {
  const redactBlock = blockRedactor(redact);
  let held: Buffer[] = [];
  let lineBytes = 0;

  const hold = (bytes: Buffer): void => {
    if (lineBytes <= longestLine) held.push(bytes.subarray(0, longestLine + 1 - lineBytes));
    lineBytes += bytes.length;
  };
  const release = (ending: string): string => {
    const line = redactBlock(Buffer.concat(held).toString());
    const text = lineBytes > longestLine ? `${startOf(line)} [swarm cut this line of ${lineBytes} bytes]` : line;
    [held, lineBytes] = [[], 0];
    return text + ending;
  };

  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      for (let offset = 0; offset < chunk.length; offset += longestLine) {
        const piece = chunk.subarray(offset, offset + longestLine);
        const [first, last] = [piece.indexOf(newline), piece.lastIndexOf(newline)];
        if (first >= 0) {
          hold(piece.subarray(0, first));
          this.push(release('\n') + (last > first ? `${redactBlock(piece.toString('utf8', first + 1, last))}\n` : ''));
        }
        hold(piece.subarray(last + 1));
      }
      done();
    },
    flush(done): void {
      done(null, lineBytes > 0 ? release('') : undefined);
    },
  });
}

/** Drops the end, which may hold half a secret, even if masks have made the line short enough to keep. */
function startOf(line: string): string {
  return line.slice(0, Math.min(keptCharacters, Math.max(0, line.length - keptCharacters)));
}

/** Redacts runs of whole lines, and remembers from one to the next whether a private key or a value is open. */
function blockRedactor(redact: Redact): (block: string) => string {
  const findBelow = valuesBelow();
  let keyLinesLeft = 0;
  let followsKeyLine = false;

  const redactInKey: Redact = (text) => redact(text).replace(keyMaterial, (run) => (/[G-Z]/.test(run) ? mask : run));

  const redactLine = (line: string): string => {
    const wasOpen = keyLinesLeft > 0;
    const shown = withoutCodes(line);
    const open = leavesKeyOpen(shown);
    const json = isJson(line);
    const isKeyLine = wasOpen && !json && (open === false || (followsKeyLine && couldBeKeyLine(shown)));
    keyLinesLeft = open === undefined ? keyLinesLeft - 1 : Number(open) * keyLines;
    followsKeyLine = open === true || isKeyLine;
    if (isKeyLine) return line.trim() === '' ? line : mask;
    const chosen = wasOpen ? redactInKey : redact;
    const result = json ? redactJson(line, chosen) : chosen(line);
    followsKeyLine ||= wasOpen && result !== line;
    return result;
  };

  return (lines) => {
    // A key's first line must stay, or the lines after it would not be known as a key's.
    const below = findShown(lines, (shown) =>
      findBelow(shown).filter(
        ({ start, end }) => !/BEGIN .{0,30}PRIVATE KEY/.test(shown.slice(start, end)) || end - start > 60,
      ),
    );
    const block = hide(lines, below);
    // Most output holds no secret, and one search of many lines is far faster than many of one. Escapes could hide one.
    const isPlain = keyLinesLeft <= 0 && !block.includes('\\') && !withoutCodes(block).includes('PRIVATE KEY');
    return isPlain && redact(block) === block ? block : block.split('\n').map(redactLine).join('\n');
  };
}
