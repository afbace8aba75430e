import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

export const allProcesses = () => readdirSync('/proc').filter((pid) => /^\d+$/.test(pid));
export const isAlive = (pid) => /^State:\s+[^Z\s]/m.test(fileOf(pid, 'status'));
export const parentOf = (pid) => Number(/^PPid:\s+(\d+)/m.exec(fileOf(pid, 'status'))?.[1]);
export const argumentsOf = (pid) => fileOf(pid, 'cmdline').split('\0');
export const folderOf = (pid) => unlessGone(() => readlinkSync(`/proc/${pid}/cwd`));

const fileOf = (pid, name) => unlessGone(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));

function unlessGone(look) {
  try {
    return look();
  } catch {
    return '';
  }
}
