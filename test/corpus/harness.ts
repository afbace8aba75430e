import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openContext } from '../../src/attempt/context.js';
import { readReport } from '../../src/claim/read-report.js';
import { defaultSettings } from '../../src/config/load-config.js';
import { changesBetween } from '../../src/git/compare.js';
import { openRepository } from '../../src/git/repository.js';
import { judge } from '../../src/judge/judge.js';
import { newMark } from '../../src/process/mark.js';
import { originOf } from '../../src/task/origin.js';

const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));

/** One repository, in which any number of results are judged as a worker would judge them. */
export async function openCourt() {
  const root = realpathSync(mkdtempSync('/var/tmp/swarm-corpus-'));
  const folder = join(root, 'repo');
  mkdirSync(folder);
  process.env.SWARM_HOME = join(root, 'state');
  const git = (args, input?) => execFileSync('git', args, { cwd: folder, input, encoding: 'utf8' }).trim();
  git(['init', '-q']);
  const repo = await openRepository(folder);
  let count = 0;

  /** The same files always give the same commit, so that cases share their base's results. */
  const commit = (files) => {
    const entries = Object.entries(files).map(([path, content]) => {
      const bytes = Buffer.from(content);
      const mode = bytes.toString().startsWith('#!') ? 755 : 644;
      return [`M ${mode} inline ${JSON.stringify(path)}\ndata ${bytes.length}\n`, bytes, '\n'];
    });
    const header = `commit refs/heads/c${count++}\nmark :1\ncommitter T <t@example.com> 0 +0000\ndata 0\n`;
    const stream = [header, ...entries.flat(), '\nget-mark :1\n'].map((part) => Buffer.from(part));
    return git(['fast-import', '--quiet'], Buffer.concat(stream));
  };

  const context = (base, { checks = [], verify = [], setup = [], signal = new AbortController().signal, ...rest }) => {
    const asCheck = (source) => (check) => ({ source, ...(typeof check === 'string' ? { run: check } : check) });
    const settings = {
      ...defaultSettings(),
      sandbox: rest.sandbox ?? false,
      mutants: rest.mutants ?? 0,
      checks: [...checks.map(asCheck('project')), ...verify.map(asCheck('task'))],
      setup: setup.map((command) => command.replaceAll('$SWARM_MODULES', modules)),
      allow: rest.allow ?? [],
      env: rest.env ?? [],
    };
    const task = { id: `case-${count++}`, base, settings, origin: originOf(repo) };
    return openContext(repo, task, { mark: newMark(), logs: join(root, 'logs', task.id), signal });
  };

  /** The agent's report is truthful, so that the verdict is about the work. */
  const judgeCase = async ({ files, base: baseEdits, change, validation, commands, authorMs, ...settings }) => {
    const before = edited(files, baseEdits);
    const [base, result] = [commit(before), commit(edited(before, change))];
    const paths = (await changesBetween(repo, base, result)).map(({ path }) => `- \`${path}\``);
    const answer = [
      '## Summary\nOutcome: done',
      `## Files Changed\n${paths.join('\n') || 'None'}`,
      `## Validation\n${validation ?? 'Not run.'}`,
      '## Remaining Risks\nUnusual input is untested.',
    ].join('\n\n');
    const work = {
      claim: readReport(answer).claim,
      start: base,
      commit: result,
      roots: [],
      claimedEarlier: [],
      ignored: [],
    };
    return judge(await context(base, settings), { ...work, commands, authorMs });
  };

  return { root, repo, commit, context, judge: judgeCase, close: () => rmSync(root, { recursive: true, force: true }) };
}

/** Applies the edits that README.md describes. */
function edited(files, edits = {}) {
  const result = { ...files };
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) delete result[path];
    else if (typeof edit === 'string' || Buffer.isBuffer(edit)) result[path] = edit;
    else {
      const { from = path, prepend = '', append = '', replace = {} } = edit;
      if (!(from in files)) throw new Error(`There is no ${from} to edit`);
      const text = Object.entries(replace).reduce((text, [old, now]) => {
        if (!text.includes(old)) throw new Error(`${from} does not contain: ${old}`);
        return text.replaceAll(old, () => now);
      }, files[from]);
      result[path] = prepend + text + append;
    }
  }
  return result;
}
