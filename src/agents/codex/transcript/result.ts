import { z } from 'zod';
import { maybe, parseJson } from '../../transcript/rules.js';

/** What a tool told the model about one command or patch. */
export interface Result {
  exitCode: number | null;
  output: string;
  /** Set while the command is still running. */
  process?: string;
  /** It failed, with a code that is not given. */
  failed?: true;
}

const outputMark = /^Output:\n?/m;
const exitLine = /^(?:Exit code:|Process exited with code) (-?\d+)$/m;
const runningLine = /^Process running with session ID (\d+)$/m;

const refusal = /^(?:failed (?:in sandbox|to)|execution error|exec(?:_command| command) (?:failed|rejected))/;

const jsonResult = z.union([
  z
    .object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) })
    .transform(({ output, metadata }): Result => ({ exitCode: metadata.exit_code, output })),
  z
    .object({
      output: z.string(),
      wall_time_seconds: z.number(),
      exit_code: maybe(z.number()),
      session_id: maybe(z.number()),
    })
    .transform(
      ({ output, exit_code = null, session_id }): Result => ({
        exitCode: exit_code,
        output,
        process: session_id?.toString(),
      }),
    ),
]);

/** Undefined if the text is not a command's result, such as a refusal, or whatever a script chose to print. */
export function readResult(text: string): Result | undefined {
  if (text.startsWith('{')) return jsonResult.safeParse(parseJson(text)).data;
  // Only the header is Codex's own: the output below it may say anything.
  const mark = /^(?:Chunk ID|Exit code|Wall time):/.test(text) && outputMark.exec(text);
  if (!mark) return undefined;
  const header = text.slice(0, mark.index);
  const code = exitLine.exec(header)?.[1];
  return {
    exitCode: code === undefined ? null : Number(code),
    output: text.slice(mark.index + mark[0].length),
    process: runningLine.exec(header)?.[1],
  };
}

/** For an answer that has no exit code. */
export function plainResult(output: string): Result {
  return { exitCode: null, output, ...(refusal.test(output) && { failed: true }) };
}
