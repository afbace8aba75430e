import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { newMark } from '../../src/process/mark.js';
import { noteProvisioned } from '../../src/worktree/provisioned.js';
import { saveWork } from '../../src/worktree/save.js';
import { Slot } from '../../src/worktree/slot.js';
import { rememberWorktree } from '../../src/worktree/worktree.js';
import { test as withSite } from '../support/fixtures.js';

/** Adds `yard`: the site's repository as swarm's own modules see it, in this process. */
export const test = withSite.extend({
  yard: async ({ site }, use) => {
    vi.stubEnv('XDG_CONFIG_HOME', undefined);
    for (const name of ['HOME', 'SWARM_HOME', 'PATH']) vi.stubEnv(name, site.env[name]);
    await use(new Yard(site, await openRepository(site.repo)));
    vi.unstubAllEnvs();
  },
});

class Yard {
  made = 0;

  constructor(site, repo) {
    this.site = site;
    this.repo = repo;
  }

  slot() {
    return new Slot(this.repo, join(this.site.root, `slot-${++this.made}`));
  }

  sh(cwd, script) {
    const options = { cwd, env: this.site.env, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('bash', ['-ec', script], options).trimEnd();
  }

  /** Runs an agent's script in a new worktree, and gives the snapshot. */
  async work(script, { setup = '', ...options } = {}) {
    const start = this.site.git('rev-parse', 'HEAD');
    const slot = this.slot();
    const worktree = await slot.open(start, undefined, { lfs: 'content', pinned: start, ...options });
    const job = { ref: `refs/swarm/job/${this.made}`, base: start, start, message: 'Work', mark: newMark() };
    this.sh(worktree.cwd, setup);
    rememberWorktree({ ...worktree, job, provisioned: await noteProvisioned(worktree, []) });
    const output = this.sh(worktree.cwd, script);
    return { ...(await saveWork(this.repo, worktree.cwd, job, await slot.findChangedPaths())), worktree, output };
  }

  /** Makes another repository beside the site's, and gives its path. */
  library(name, script = '') {
    this.sh(this.site.home, `git init -qb main ${name}; cd ${name}; echo ${name} > ${name}.txt\n${script}`);
    const path = join(this.site.home, name);
    this.sh(path, 'git add -A; git commit -qm Start');
    return path;
  }
}

export const addSubmodule = 'git -c protocol.file.allow=always submodule -q add';

/** Every entry below a folder with its mode and content, and the folder's own name left out. */
export function describeFolder(root, name, skip = /(?!)/, folder = '') {
  const at = (path) => Buffer.from(`${root}/${path}`, 'latin1');
  return readdirSync(at(folder), 'latin1').flatMap((entry) => {
    const path = folder + entry;
    const stats = lstatSync(at(path));
    const line = `${path} ${stats.mode.toString(8)}`;
    if (stats.isDirectory()) return [line, ...describeFolder(root, name, skip, `${path}/`)];
    if (stats.isSymbolicLink()) return `${line} ${readlinkSync(at(path))}`;
    return stats.isFile() && !skip.test(path)
      ? `${line} ${readFileSync(at(path), 'latin1').replaceAll(name, '')}`
      : line;
  });
}
