import { pipeline, type Readable, Transform } from 'node:stream';
import split from 'split2';

const bounded = { maxLength: 8 * 1024 * 1024, skipOverflow: true, readableHighWaterMark: 1 };

/** The lines of a stream. One of more than 8 MB is dropped, so that no output can exhaust memory. */
export function lines(stream: Readable): Readable {
  // Unlike `pipe`, this hands a read error to the reader, and closes the source when the reader stops early.
  return pipeline(stream, untilLineEnds(), split(bounded), () => {});
}

/** split2 scans an unfinished line anew for every chunk, which takes quadratic time on a line that holds an image. */
function untilLineEnds(): Transform {
  const held: Buffer[] = [];
  let size = 0;
  const release = (): Buffer => {
    size = 0;
    return Buffer.concat(held.splice(0));
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      held.push(chunk);
      size += chunk.length;
      done(null, chunk.includes('\n') || size > bounded.maxLength ? release() : undefined);
    },
    flush: (done) => done(null, release()),
  });
}
