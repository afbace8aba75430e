import { accessSync, constants, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from './policy.js';

/** One line of Linux's mount table. `root` is the folder of the device that is shown at `point`. */
export interface Mount {
  device: string;
  root: string;
  point: string;
  type: string;
}

/** Only root can make a socket in these, or they hold no files. */
const systemFolder = /^\/(?:usr|etc|s?bin|lib\w*|boot|proc|sys|dev|nix|snap)$/;
const takesOverlay = /^(?:ext[234]|btrfs|xfs|zfs|f2fs|bcachefs|tmpfs|overlay)$/;

export function readMounts(): Mount[] {
  if (process.platform !== 'linux') return [];
  const decode = (text: string): string =>
    text.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  const lines = readFileSync('/proc/self/mountinfo', 'utf8').trim().split('\n');
  const mounts = lines.map((line): [string, Mount] => {
    const [, , device = '', root = '', point = '', ...rest] = line.split(' ');
    return [point, { device, root: decode(root), point: decode(point), type: rest[rest.indexOf('-') + 1] ?? '' }];
  });
  // A later mount covers an earlier one at the same point.
  return [...new Map(mounts).values()];
}

/** The other paths at which mounts show this one or a part of it, as WSL shows all of `/` at `/mnt/wslg/distro`. */
export function aliasesOf(path: string, mounts: Mount[]): string[] {
  const own = mountOf(path, mounts);
  if (own === undefined) return [];
  const onDevice = join(own.root, relative(own.point, path));
  return mounts
    .filter((mount) => mount !== own && mount.device === own.device)
    .flatMap((mount) => {
      if (isWithin(onDevice, mount.root)) return mount.point;
      const alias = join(mount.point, relative(mount.root, onDevice));
      return isWithin(mount.root, onDevice) && mountOf(alias, mounts) === mount ? alias : [];
    });
}

/**
 * The largest folders at or below this one that an overlay can cover. Without root's powers, none can cover a
 * folder that has a mount in it.
 */
export function overlayable(folder: string, mounts: Mount[]): string[] {
  if (systemFolder.test(folder) || !takesOverlay.test(mountOf(folder, mounts)?.type ?? '')) return [];
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    if (!mounts.some(({ point }) => point !== folder && isWithin(folder, point))) return [folder];
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name }) => overlayable(join(folder, name), mounts));
  } catch {
    return []; // Another user's.
  }
}

/** The files of the unix sockets that are open on this machine. */
export function liveSockets(): string[] {
  const paths = readFileSync('/proc/net/unix', 'utf8').match(/(?<=^(?:\S+ +){7})\/.*/gm) ?? [];
  return [...new Set(paths)].flatMap((path) => {
    try {
      const socket = realpathSync(path);
      return isInOthersFolder(socket) ? [] : socket;
    } catch {
      return []; // Deleted, or another user's.
    }
  });
}

/** Root can look into another user's private folder, but not from a sandbox, which would fail to mount what is there. */
function isInOthersFolder(path: string): boolean {
  if (path === '/') return false;
  const { uid, mode } = statSync(dirname(path));
  return (uid !== process.getuid?.() && (mode & 0o011) === 0) || isInOthersFolder(dirname(path));
}

function mountOf(path: string, mounts: Mount[]): Mount | undefined {
  return mounts.filter(({ point }) => isWithin(point, path)).sort((a, b) => b.point.length - a.point.length)[0];
}
