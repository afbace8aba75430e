import { randomUUID } from 'node:crypto';
import { type BigIntStats, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { homePath, shortHash } from '../config/home.js';
import { withLock } from '../process/lock.js';

/** Which git folder has a name. One is stored in the clone, so a copy has it too, and the latest is in `SWARM_HOME`. */
interface NameRecord {
  name: string;
  commonDir: string;
  /** Of the folder `swarm/place`. A rename keeps it, and a copy gets another. */
  stamp?: string;
  /** When this folder got the name. */
  since?: number;
}

/**
 * The name that a clone's tasks are stored under. It stays through a move, and a copy gets its own.
 * `undefined` for a clone that has only a `clone-id`: its name follows from a path, which `adoptName` looks for.
 */
export async function cloneName(commonDir: string): Promise<string | undefined> {
  const own = readRecord(recordFile(commonDir));
  if (own === undefined && existsSync(idFile(commonDir))) return undefined;
  const records = own && [own, readRecord(latestFile(own.name)) ?? own];
  const stamp = stampOf(commonDir);
  if (records?.every((record) => record.commonDir === commonDir && record.stamp === stamp)) return own?.name;
  return assignName(commonDir);
}

/** Names a clone that has only a `clone-id`, after the first of its possible places that has stored anything. */
export function adoptName(commonDir: string, places: string[], projects: string[]): Promise<string> {
  const id = readId(commonDir);
  const records = [commonDir, ...places].map((place) => ({ name: nameAt(place, id), commonDir: place }));
  const isUsed = ({ name }: NameRecord): boolean =>
    projects.includes(name) || existsSync(join(homePath(), 'clones', name));
  return assignName(commonDir, records.find(isUsed) ?? records[0]);
}

export function nameAt(commonDir: string, id: string = readId(commonDir)): string {
  const label = basename(commonDir.replace(/\/?\.git$/, '')).replace(/[^\w-]+/g, '_');
  return `${label.slice(0, 24)}-${shortHash(commonDir + id)}`;
}

/** The git folder in which a clone was last used. */
export function lastPlaceOf(name: string): string | undefined {
  return readRecord(latestFile(name))?.commonDir;
}

/** Changes when another folder, or none, is at this path. Not the inode, which some file systems change at any time. */
export function birthOf(commonDir: string): string | undefined {
  return statOf(placeFolder(commonDir))?.birthtimeNs.toString();
}

function assignName(commonDir: string, inherited?: NameRecord): Promise<string> {
  return withLock(idFile(commonDir), async () => {
    mkdirSync(placeFolder(commonDir), { recursive: true });
    const stamp = stampOf(commonDir);
    const own = readRecord(recordFile(commonDir)) ?? inherited;
    const kept = own && keepsName(commonDir, own) ? own : undefined;
    const id = kept ? readId(commonDir) : randomUUID();
    const since = kept?.stamp === stamp ? kept?.since : Date.now();
    const record: NameRecord = { name: kept?.name ?? nameAt(commonDir, id), commonDir, stamp, since };
    writeFileAtomic.sync(recordFile(commonDir), JSON.stringify(record));
    // Always a new file, so that it has no link but the one that `storeInHome` makes.
    writeFileAtomic.sync(idFile(commonDir), id);
    storeInHome(record);
    return record.name;
  });
}

function keepsName(commonDir: string, own: NameRecord): boolean {
  const latest = readRecord(latestFile(own.name)) ?? own;
  const stamp = stampOf(commonDir);
  // A file system's snapshot has the stamps of its original, on another device.
  if (latest.stamp === stamp)
    return stampOf(latest.commonDir) !== stamp || statOf(latest.commonDir)?.dev === statOf(commonDir)?.dev;
  // A copy got the name while this folder could not be found, and gives it back.
  if (own.stamp === stamp && (own.since ?? 0) < (latest.since ?? 0)) return true;
  return !existsBeside(commonDir, latest);
}

/** Whether the folder that made a record still exists, and is not this one. If it is gone, this one was moved or restored. */
function existsBeside(commonDir: string, record: NameRecord): boolean {
  if (record.stamp === undefined) {
    const name = readRecord(recordFile(record.commonDir))?.name ?? nameAt(record.commonDir);
    return record.commonDir !== commonDir && name === record.name;
  }
  const [link, own] = [statOf(linkFile(record.name)), statOf(idFile(commonDir))];
  const linksKnown = link?.ino === own?.ino && link?.dev === own?.dev ? 2 : 1;
  return stampOf(record.commonDir) === record.stamp || (link?.nlink ?? 0) > linksKnown;
}

/** The count of a hard link shows that the clone still exists, wherever it has been moved on its file system. */
function storeInHome(record: NameRecord): void {
  try {
    mkdirSync(join(homePath(), 'identities'), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(latestFile(record.name), JSON.stringify(record));
    rmSync(linkFile(record.name), { force: true });
    linkSync(idFile(record.commonDir), linkFile(record.name));
  } catch {
    // No link crosses file systems, and a home that cannot be written is reported by what needs it.
  }
}

function stampOf(commonDir: string): string | undefined {
  const stats = statOf(placeFolder(commonDir));
  return stats && `${stats.ino} ${stats.birthtimeNs}`;
}

function readRecord(file: string): NameRecord | undefined {
  const record: NameRecord | undefined = orNothing(() => JSON.parse(readFileSync(file, 'utf8')));
  return /^[\w-]+$/.test(record?.name ?? '') ? record : undefined;
}

function readId(commonDir: string): string {
  return orNothing(() => readFileSync(idFile(commonDir), 'utf8')) ?? '';
}

function statOf(path: string): BigIntStats | undefined {
  return orNothing(() => statSync(path, { bigint: true }));
}

/** A former place may be gone, unreadable, or a file by now. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const idFile = (commonDir: string): string => join(commonDir, 'swarm', 'clone-id');
const recordFile = (commonDir: string): string => join(commonDir, 'swarm', 'clone.json');
const placeFolder = (commonDir: string): string => join(commonDir, 'swarm', 'place');
const latestFile = (name: string): string => join(homePath(), 'identities', `${name}.json`);
const linkFile = (name: string): string => join(homePath(), 'identities', `${name}.link`);
