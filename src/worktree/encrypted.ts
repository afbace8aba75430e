import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { changesBetween } from '../git/compare.js';
import { listFiles } from '../git/files.js';
import { encrypts, type Filter, readFilters } from '../git/filters.js';
import { fields, type GitPlace, git, tryGit, withIndexOf } from '../git/git.js';
import { findCommit } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import { launch } from '../process/launch.js';
import { formsOf } from '../redact/known-forms.js';
import { secretsGiven } from '../redact/known-secrets.js';
import { isCommonplace, isPlaceholder } from '../redact/values.js';
import { quoteWord } from '../shell/script.js';
import { sealedMark } from '../task/finding.js';
import { asBytes, type BytePath, bytesOf, fileAt, nulSeparated, textOf } from './byte-path.js';

const largestText = 256 * 1024;
const mostLines = 2000;
const shortestLine = 8;
const filterDeadlineMs = 5 * 60_000;

/** What a commit's encrypted files hold, in a clone that can read them. */
export interface Encrypted {
  /** Those that the config defines. git passes over any other that `.gitattributes` names. */
  filters: Filter[];
  paths: BytePath[];
  /** The values and lines that no other file of the commit shows, and git-crypt's keys. */
  secrets: string[];
  /** Of each whole file and key, since not all are text. */
  digests: string[];
}

const known = new Map<string, Encrypted | undefined>();
const mostKnown = 16;

export async function readEncrypted(repo: Repository, commit: string): Promise<Encrypted | undefined> {
  const filters = (await readFilters(repo)).filter(({ name }) => encrypts(name));
  const id = filters.length > 0 && (await findCommit(repo, commit));
  if (!id) return undefined;
  const key = JSON.stringify([filters, id]);
  if (known.has(key)) return known.get(key);
  const encrypted = await decryptAll(repo, id, filters);
  if (known.size >= mostKnown) known.clear();
  known.set(key, encrypted);
  return encrypted;
}

/** The files in an index that git stores encrypted, each with its filter's name. */
export async function encryptedInIndex(place: GitPlace): Promise<Map<BytePath, string>> {
  return encryptedAmong(place, fields(await git(place, ['ls-files', '-z'], asBytes)), '--cached');
}

/** The files that differ in a commit and that its `.gitattributes` has encrypted, each with its filter's name. */
export async function encryptedChanges(repo: Repository, base: string, commit: string): Promise<Map<string, string>> {
  if (!(await listFiles(repo, base)).some((path) => /(^|\/)\.gitattributes$/.test(path))) return new Map();
  const paths = (await changesBetween(repo, base, commit)).map(({ path }) => bytesOf(path));
  const found = await withIndexOf(repo, commit, (place) => encryptedAmong(place, paths, '--cached'));
  return new Map([...found].map(([path, filter]) => [textOf(path), filter]));
}

/**
 * Of these files, those that git would store in the clear though they hold plain text: a copy, a moved file, or one
 * that has lost its line in `.gitattributes`. Each is stored encrypted, under a mark that the verdict rejects.
 */
export async function sealExposed(
  place: GitPlace,
  encrypted: Encrypted,
  files: BytePath[],
): Promise<Map<BytePath, string>> {
  const [safe, forms] = [await encryptedAmong(place, files), formsOf(encrypted.secrets)];
  const blobs = new Map<BytePath, string>();
  for (const path of files.filter((file) => !encrypted.filters.some(({ name }) => name === safe.get(file)))) {
    const content = await readFile(fileAt(place.cwd, path));
    const isCopy = encrypted.paths.includes(path) || encrypted.digests.includes(digestOf(content));
    if (!isCopy && !forms.some((form) => content.includes(form))) continue;
    const sealed = await runFilter(place.cwd, encrypted.filters[0]?.commands.clean, path, content);
    // A filter may pass on what it does not take for its own.
    if (sealed === undefined || (content.length > 0 && sealed.equals(content)))
      throw new Error(`${textOf(path)} holds the text of an encrypted file, and cannot be encrypted`);
    const input = Buffer.concat([Buffer.from(`${sealedMark}\n`), sealed]);
    blobs.set(path, await git(place, ['hash-object', '-w', '--stdin'], { input }));
  }
  return blobs;
}

async function encryptedAmong(place: GitPlace, paths: BytePath[], ...flags: string[]): Promise<Map<BytePath, string>> {
  if (paths.length === 0) return new Map();
  const options = { ...asBytes, input: nulSeparated(paths) };
  const output = await git(place, ['check-attr', ...flags, '-z', '--stdin', 'filter'], options);
  const rows = [...output.matchAll(/([^\0]+)\0filter\0([^\0]*)\0/g)];
  return new Map(rows.flatMap(([, path = '', name = '']) => (encrypts(name) ? [[path, name]] : [])));
}

async function decryptAll(repo: Repository, commit: string, filters: Filter[]): Promise<Encrypted | undefined> {
  const files = await withIndexOf(repo, commit, encryptedInIndex);
  const gitDir = await git(repo, ['rev-parse', '--absolute-git-dir']);
  const keys = globSync('*', { cwd: join(gitDir, 'git-crypt/keys'), absolute: true }).map((file) => readFileSync(file));
  const [paths, contents]: [BytePath[], Buffer[]] = [[], []];
  for (const [path, name] of files) {
    const filter = filters.find((each) => each.name === name);
    if (filter === undefined) continue;
    paths.push(path);
    const input = Buffer.from(`${commit}:${path}\0`, 'latin1');
    const batch = await git(repo, ['cat-file', '-z', '--batch'], { ...asBytes, input, keepFinalNewline: true });
    const stored = Buffer.from(batch.slice(batch.indexOf('\n') + 1, -1), 'latin1');
    // What cannot be decrypted here cannot be checked out either.
    const content = await runFilter(repo.cwd, filter.commands.smudge, path, stored);
    if (content && content.toString().trim().length >= shortestLine) contents.push(content);
  }
  if (paths.length + keys.length === 0) return undefined;

  const texts = contents.filter((content) => content.length <= largestText && !content.includes(0)).map(String);
  const lines = [...new Set(texts.flatMap(tellingLines))].slice(0, mostLines);
  const all = [...new Set([...texts.flatMap(secretsGiven).flatMap((value) => value.match(/.{8,}/g) ?? []), ...lines])];
  const search = { input: all.join('\n') };
  const shown = all.length === 0 ? '' : (await tryGit(repo, ['grep', '-hIF', '-f', '-', commit], search)).stdout;
  // Parts of the key itself, past the header that all key files share, and within one line of `base64`.
  const encodedKeys = keys.flatMap((key) => [
    key.toString('base64').slice(56, 76),
    key.subarray(40, 72).toString('hex'),
  ]);
  const secrets = [...all.filter((text) => !shown.includes(text) && !text.startsWith('-----')), ...encodedKeys];
  return { filters, paths, secrets, digests: [...contents, ...keys].map(digestOf) };
}

/** Not a heading or a line such as `debug: false`, which an honest new file could well have too. */
function tellingLines(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => {
      const value = (/^["']?[\w. -]+["']?\s*[=:](.*)/.exec(line)?.[1] ?? line).replace(/^[\s"']+|[\s"',;]+$/g, '');
      const isStructure = /[:{[(]$|^\[.*\]$|^#!/.test(line) || /^(?:\d{0,5}|true|false|null)$/i.test(value);
      return line.length >= shortestLine && !isStructure && !isCommonplace(value) && !isPlaceholder(value);
    });
}

async function runFilter(
  cwd: string,
  command: string | undefined,
  path: BytePath,
  input: Buffer,
): Promise<Buffer | undefined> {
  if (!command) return undefined;
  const script = command.replaceAll('%f', () => quoteWord(textOf(path)));
  const { code, stdout } = await launch({
    command: ['/bin/sh', '-c', script],
    cwd,
    input,
    timeoutMs: filterDeadlineMs,
  });
  return code === 0 ? stdout : undefined;
}

function digestOf(content: Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
