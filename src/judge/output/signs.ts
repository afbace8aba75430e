const service = String.raw`(?:database|db|postgres\w*|mysql|redis|mongo\w*|docker|server|service)`;
const outage = new RegExp(
  [
    String.raw`ECONNREFUSED|\bENOTFOUND|EAI_AGAIN|ENETUNREACH|ConnectionRefused|ServerSelection(?:Timeout)?Error`,
    'connection refused|network is unreachable|failure in name resolution',
    "(?:could ?n[o']t|can ?n?[o']t|unable to|failed to) (?:connect|reach)",
    String.raw`\b${service} (?:is )?(?:down|unavailable|unreachable|not (?:available|running|reachable))`,
    String.raw`\b(?:no|needs an?|requires an?) (?:database|db)\b|DATABASE_URL (?:is )?(?:not set|unset|missing)`,
  ].join('|'),
  'i',
);

const crash =
  /^Traceback \(most recent|^ +at .*:\d+:\d+\)?$|^Node\.js v\d|^panic: |panicked at|^error(?:\[E\d+\]|: could not compile)|SyntaxError|Segmentation fault/m;

const missingName =
  /is not (?:a function|a constructor|defined)|has no attribute|cannot import name|No module named|Cannot find module|does not provide an export|unresolved import|no required module/;

const passingLine = /^\s*(?:ok |✔|✓|# Subtest|--- PASS|=== RUN)|(?:PASSED|\.\.\. ok)\b/;

/** Whether the output says that something the tests need cannot be reached. The names of passing tests don't count. */
export function showsOutage(output: string): boolean {
  return output.split('\n').some((line) => outage.test(line) && (!passingLine.test(line) || /# SKIP/i.test(line)));
}

/** Whether a program stopped at its first error, so that the output says nothing about the rest. */
export function showsCrash(output: string): boolean {
  return crash.test(output);
}

/** The first line in which the system refuses a program something, in the words of `strerror`. */
export function denialIn(output: string): string | undefined {
  const denied = /read-only file system|operation not permitted|permission denied/i;
  const line = output.split('\n').find((text) => denied.test(text) && !passingLine.test(text));
  return line?.trim().slice(0, 200);
}

/** Whether code looked for a module or a name that is not there. */
export function showsMissingName(output: string): boolean {
  return missingName.test(output);
}

/** An output's lines without what differs between two runs of the same thing: times, hashes, line numbers and counts. */
export function steadyLines(output: string): string[] {
  const steady = (line: string): string =>
    line
      .slice(0, 300)
      .replace(/\b[\da-f]{8,}\b/g, '0')
      .replace(/\d+(?:\.\d+)?/g, '0')
      .replace(/\s+/g, ' ');
  return output.split('\n').flatMap((line) => steady(line).trim() || []);
}

/** The lines of a test runner's output that say what went wrong. */
export function troubleLines(output: string): string {
  const isTrouble = (line: string): boolean =>
    /error|exception|panic|^E |not ok|_test\.go:/i.test(line) && !passingLine.test(line);
  return output.split('\n').filter(isTrouble).join('\n');
}
