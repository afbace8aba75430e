const shortStatus = /^\s*(?:[MADRTU]{1,2}|\?\?|[RC]\d{2,3}|\d+\t\d+|-\t-)[ \t]+(?=\S)/;
const longStatus = /^\s*(?:(?:modified|new file|deleted|renamed|typechange):\s{2,}|(?:create|delete) mode \d{6} )/;
const diffStat = /^\s*(\S.*?) \| +(?:\d+(?: [+-]+)?|Bin\b.*)$/;
const chatter = /^\s*(?:\$ |git (?:status|diff|show|log)\b|On branch |HEAD detached|Your branch |\(use "git |!! )/;

/** The part of a line of `git status`, `--name-status`, `--numstat` or `--stat` that names files. */
export function statusEntry(line: string): string | undefined {
  if (line.length > 2000) return undefined;
  const mark = (shortStatus.exec(line) ?? longStatus.exec(line))?.[0];
  if (mark === undefined) return diffStat.exec(line)?.[1];
  const names = line.slice(mark.length).split('\t');
  // "A new helper in …" is a sentence.
  if (mark.trim() === 'A' && /^[\w-]+ /.test(names[0] ?? '')) return undefined;
  // The source of a copy has not changed.
  return (mark.includes('C') ? names.slice(-1) : names).join(' -> ');
}

export function isGitChatter(line: string): boolean {
  return chatter.test(line);
}

export function startsPatch(line: string, next: string): boolean {
  return (
    /^\s*(?:diff --git |@@ |\*\*\* (?:Add|Update|Delete) File: )/.test(line) ||
    (/^\s*--- /.test(line) && /^\s*\+\+\+ /.test(next))
  );
}

export function continuesPatch(line: string): boolean {
  return /^(?:$|[ +@\\]|-(?! [`[*])|(?:diff|index|new|old|deleted|similarity|rename|copy|Binary|\*\*\*) )/.test(line);
}

/** The file that a line of a patch names. What the hunks say is code, and claims nothing. */
export function patchEntry(line: string, previous: string): string | undefined {
  const header =
    /^\s*diff --git .* "?b\/(.*?)"?$/.exec(line.slice(0, 2000)) ??
    /^\s*(?:rename from|\*\*\* (?:(?:Add|Update|Delete) File|Move to):) (.*)/.exec(line);
  if (header) return header[1];
  if (!/^\s*--- /.test(previous) || !/^\s*\+\+\+ /.test(line)) return undefined;
  return /^\s*[+-]{3} "?(?:[ab]\/)?([^\t"]*)/.exec(line.includes('+++ /dev/null') ? previous : line)?.[1];
}

/** Git prints the bytes of a non-ASCII name as octal escapes. */
export function withoutOctalEscapes(line: string): string {
  return line.replace(/(?:\\[23][0-7]{2}){2,255}/g, (escapes) => {
    const bytes = escapes.split('\\').slice(1);
    return Buffer.from(bytes.map((byte) => Number.parseInt(byte, 8))).toString();
  });
}
