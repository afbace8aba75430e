/** Slack advises no more than this, and splits or cuts what is longer. */
export const longestText = 4000;

/** A message whose text stays text: no mention, link or formatting in it takes effect. */
export function slackPayload({ text }: { text: string }): object {
  const inert = { mrkdwn: false, parse: 'none', link_names: false, unfurl_links: false, unfurl_media: false };
  return { text: clip(escapeText(text)), ...inert };
}

export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Never in the middle of an escape or of a character. */
function clip(escaped: string): string {
  if (escaped.length <= longestText) return escaped;
  return `${escaped.slice(0, longestText - 1).replace(/(?:&[a-z]*|[\uD800-\uDBFF])$/, '')}…`;
}
