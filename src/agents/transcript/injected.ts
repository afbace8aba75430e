/** Both CLIs name their own tags with `_` or `-`, which tells them from HTML that a person pasted. */
const openingTag = /^<([a-z]+(?:[_-][a-z]+)+)(?: [^<>]*)?>/;

/** A user message without the tagged blocks that a CLI put before the person's words, or in place of them. */
export function withoutInjectedBlocks(message: string): string {
  let text = message.trim();
  for (let tag = openingTag.exec(text); tag; tag = openingTag.exec(text)) {
    const closing = `</${tag[1]}>`;
    const end = text.indexOf(closing);
    if (end < 0) break;
    text = text.slice(end + closing.length).trimStart();
  }
  return text;
}
