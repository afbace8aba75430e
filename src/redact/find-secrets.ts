import { type Assignment, findAssignments } from './assignments.js';
import { findForms } from './known-forms.js';
import { findPrivateKeys, keyMaterial } from './private-keys.js';
import { findCredentials, findProviderKeys, type Shaped } from './shapes.js';
import { type Found, matchesOf } from './spans.js';
import { findDespiteCodes } from './terminal-codes.js';
import { isCommonplace, isDummy, isPath, looksRandom, saysDummy, wordsOf } from './values.js';

const passwordHash = /^(?:\$(?:2[aby]|argon2\w*|[156y]|scrypt)\$|pbkdf2|sha\d+[-:$])/;
const publicValue = /^(?:0x[\da-fA-F]{40}$|pk[_.]|phc_|ssh-|https?:|arn:|ENC\[)/;
const codeSyntax = /\\[dwsxu]|\(\?|\[\^|[a-z]-[a-z]\]|0-9_?\]|\w\(\)/;
/** A manual's sample address, or the share link of an uploaded picture. */
const inHarmlessUrl = /(?:\/\/(?:[\w-]+\.)*example\.\w+\/|[?&]alt=media&)[^\s"']*$/;
/** Megabytes of base64, such as an inlined font, hold a key's prefix by chance. */
const insideBlob = /^[A-Za-z\d+/]{39}[+/]$/;
const reservedHost = /^@(?:localhost|127\.|\[::1|[\w-]+(?![\w.-])|[\w.-]*(?:example|\.test\b|\.invalid\b|\.local\b))/;

/**
 * The secrets in a text that are very likely real, the surest kinds first. Redaction may hide too much, but these
 * reject work, so placeholders, dummies and public values are left out. `knownForms` comes from `formsOf`.
 */
export function findSecrets(text: string, knownForms: string[]): Shaped[] {
  return findDespiteCodes(text, (view) => findSure(view, knownForms));
}

function findSure(text: string, knownForms: string[]): Shaped[] {
  const before = ({ start }: Found, length: number): string => text.slice(Math.max(0, start - length), start);
  const literals = findAssignments(text).filter((it) => isRealLiteral(it) && !inHarmlessUrl.test(before(it, 100)));
  return [
    ...findPrivateKeys(text).flatMap(realPrivateKey),
    ...findProviderKeys(text).filter((key) => isRealKey(key) && !insideBlob.test(before(key, 40))),
    ...findForms(text, knownForms).map((form) => ({ ...form, kind: 'value from `env`, `copy` or a .env file' })),
    ...findCredentials(text).filter(({ value, end }) => isRealCredential(value, text.slice(end, end + 100))),
    ...literals.map(({ start, end, value }) => ({ kind: 'secret-named literal', start, end, value })),
  ];
}

/** A key is known by a line of its body, which survives being indented or quoted anew. The first is mostly a header. */
function realPrivateKey({ start, end, value }: Found): Shaped[] {
  const lines = matchesOf(value.replaceAll('\\n', '\n'), keyMaterial).map(([line]) => line);
  const real = lines.filter((line) => looksRandom(line) && !isDummy(line));
  const isExcerpt = lines.length < 3 && /\.{3}|…/.test(value);
  const line = real[1] ?? real[0];
  return line && !isExcerpt ? [{ kind: 'private key', start, end, value: line }] : [];
}

function isRealKey({ kind, value }: Shaped): boolean {
  if (kind === 'JWT') return isRealJwt(value);
  const [longestPart = ''] = value.split(/[_./-]/).sort((a, b) => b.length - a.length);
  const isWords = /^[a-z]+$/.test(longestPart) || (/[a-z]{4}/.test(longestPart) && wordsOf(longestPart).length < 4);
  return !isDummy(value) && !isWords && longestPart.length >= 10 && new Set(longestPart).size >= 7;
}

function isRealJwt(token: string): boolean {
  const [, payload = '', signature = ''] = token.split('.');
  const claims = Buffer.from(payload, 'base64url').toString();
  const isHarmless = saysDummy(claims) || /John Doe|1234567890|"role": ?"anon"/.test(claims);
  return !isHarmless && looksRandom(signature, 40) && !isDummy(signature);
}

function isRealCredential(value: string, after: string): boolean {
  if (value.startsWith('eyJ') || isDummy(value) || isCommonplace(value) || codeSyntax.test(value)) return false;
  const guardsRealHost = after.startsWith('@') && !reservedHost.test(after);
  const isChosen = value.length >= 8 && /\d/.test(value.replace(/%\w\w/g, '')) && /[a-z]/i.test(value);
  return looksRandom(value) || (guardsRealHost && isChosen);
}

function isRealLiteral({ name, secrecy, value }: Assignment): boolean {
  // Names such as cacheKey are everywhere; STRIPE_KEY with a value that is no hash is another matter.
  if (secrecy === 'maybe' && (/[a-z]|S$/.test(name) || value.length < 20 || /^[\da-f-]+$/i.test(value))) return false;
  if (saysDummy(wordsOf(name).join(' ')) || value.startsWith('eyJ') || isPath(value)) return false;
  if ([passwordHash, publicValue, codeSyntax].some((pattern) => pattern.test(value))) return false;
  return looksRandom(value, secrecy === 'password' ? 12 : 16) && !isDummy(value);
}
