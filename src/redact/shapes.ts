import { type Found, foundAt, matchesOf } from './spans.js';

/** A secret that its own shape, or the syntax around it, gives away. */
export interface Shaped extends Found {
  kind: string;
}

// Open-ended runs are written `x{20}x*`: V8 overflows its stack when `x{20,}` meets megabytes.
const providerKeys = Object.entries({
  'Anthropic key': /sk-ant-[\w-]{12}[\w-]*/,
  'OpenAI key': /sk-(?:(?:proj|svcacct|admin)-[\w-]{12}|(?:[\w-]{0,24}[_-])?[A-Za-z\d]{16})[\w-]*/,
  'GitHub token': /(?:gh[pousr]_[A-Za-z\d]{20}|github_pat_\w{20})\w*/,
  'GitLab token': /glpat-[\w-]{20}[\w-]*/,
  'AWS key': /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/,
  'Google key': /(?:AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{20})[\w-]*/,
  'Slack token': /(?:xox[abcdeoprs]|xapp)-[\w-]{10}[\w-]*/,
  'Slack webhook': /(?:https?:\\{0,3}\/\\{0,3}\/)?hooks\.slack(?:-gov)?\.com(?:\\{0,3}\/[\w-]{1,200}){2,6}/,
  'Discord webhook': /(?:https:\/\/)?discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/[\w-]+/,
  'npm token': /npm_[A-Za-z\d]{30}[A-Za-z\d]*/,
  'PyPI token': /pypi-AgE[\w-]{40}[\w-]*/,
  'Stripe key': /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{10}[A-Za-z\d]*/,
  'SendGrid key': /SG\.[\w-]{22}\.[\w-]{43}[\w-]*/,
  'Hugging Face token': /hf_[A-Za-z\d]{30}[A-Za-z\d]*/,
  JWT: /(?<![_-])eyJ[\w-]{8}[\w-]*\.[\w-]{2}[\w-]*\.[\w-]*/,
});

// In escaped, URL-encoded or coloured text, the character before a word can be a letter.
const wordStart = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[[\d;]{0,12}m))`;
const anyKey = new RegExp(`${wordStart}(?:${providerKeys.map(([, { source }]) => `(${source})`).join('|')})`, 'g');

const headerColon = String.raw`(?:\\{0,7}["'],|\\{0,7}["']?\]?[ \t]{0,4}[:=])[ \t]{0,4}(?:\[ ?)?\\{0,7}["'\x60]?`;
const scheme = '(?:bearer|basic|token|bot|api-?key|negotiate|ntlm) {1,4}';
const credential = String.raw`[\w.~+/=:-]`;
const restOfHeader = String.raw`[^\r\n"'\x60\\]*(?:(?<==)"[^\s"]{1,4096}"[^\r\n"'\x60\\]*){0,50}`;
const cookieAttribute = String.raw`; (?:[Pp]ath=/|[Dd]omain=|[Ee]xpires=|[Mm]ax-[Aa]ge=|HttpOnly|Secure\b|SameSite=)`;

/** One quick search that spares most text the patterns below. */
const anyContext =
  /:\\?\/|curl |authorization|bearer |cookie|; (?:path=|domain=|expires=|max-age=|httponly|secure|samesite=)/i;

/** Each pattern's one group is the secret. */
const contexts: [kind: string, pattern: RegExp][] = [
  ['password in a URL', /:\\?\/\\?\/[^\s:/@"'`]{0,256}:(?!\d{1,5}[/?#,])([^\s/"`\\]{1,512})@(?=[\w[$<{-])/dg],
  ['password in a URL', /:\/\/[\w.-]{1,64}:(?!\d{1,5}[/?#,])([\w+=]{1,64}\/[\w+/=]{1,64})@(?=\w)/dg],
  ['password in a URL', /:\/\/([A-Za-z\d]{32,256})@/dg],
  ['password in a command', /curl [^\n]{0,200}?(?:-u|--user)[ =]["']?[^\s:]{1,100}:([^\s"'$\\][^\s"'\\]*)/dg],
  ['authorization header', new RegExp(`authorization${headerColon}${scheme}(${credential}{3}${credential}*)`, 'dgi')],
  ['authorization header', /authorization: (?:digest|oauth|aws4-[\w-]{1,20}) (\w{1,40}=[^\r\n]*)/dgi],
  ['authorization header', new RegExp(`Bearer ((?=[\\w.-]{0,40}\\d)${credential}{16}${credential}*)`, 'dg')],
  ['cookie', new RegExp(`cookie${headerColon}([\\w.%-]{1,100}=(?![=>$\\s{"'])${restOfHeader})`, 'dgi')],
  // In a list, the header's name is out of sight, and the attributes give the cookie away.
  ['cookie', new RegExp(String.raw`["'][\w.-]{1,100}=([\w.%+/=:|~-]{8,4096})${cookieAttribute}`, 'dg')],
];

export function findProviderKeys(text: string): Shaped[] {
  return matchesOf(text, anyKey).map((match) => ({
    kind: providerKeys.find((_, index) => match[index + 1] !== undefined)?.[0] ?? 'key',
    ...foundAt(match.index, match[0]),
  }));
}

/** Credentials in URLs, commands and headers. */
export function findCredentials(text: string): Shaped[] {
  if (!anyContext.test(text)) return [];
  return contexts.flatMap(([kind, pattern]) =>
    matchesOf(text, pattern).map((match) => ({ kind, ...foundAt(match.indices?.[1]?.[0] ?? 0, match[1] ?? '') })),
  );
}
