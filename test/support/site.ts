import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { startClaudeModel } from './claude-model.mjs';
import { startCodexModel } from './codex-model.mjs';
import { eventually } from './eventually.js';
import { startGeminiModel } from './gemini-model.mjs';
import { startOpenCodeModel } from './opencode-model.mjs';

export const project = fileURLToPath(new URL('../..', import.meta.url));
export const cli = join(project, 'dist/bin/swarm.js');

/** One user's machine: a home, a repository and the built CLI, with nothing of the real user's in its environment. */
export class Site {
  constructor(root, name = 'shop') {
    this.root = root;
    this.home = join(root, 'home');
    this.repo = join(this.home, name);
    this.closers = [];
    this.env = {
      PATH: `${join(root, 'bin')}:${join(project, 'scripts/agents/node_modules/.bin')}:${process.env.PATH}`,
      HOME: this.home,
      SWARM_HOME: join(root, 'state'),
      SCRATCH: root,
      LANG: 'C.UTF-8',
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
      PYENV_ROOT: process.env.PYENV_ROOT,
    };
    for (const folder of [this.repo, join(root, 'prompts'), join(root, 'bin')]) mkdirSync(folder, { recursive: true });
  }

  init() {
    writeFileSync(join(this.home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
    this.git('init', '-q', '-b', 'main');
    this.configure({});
    this.commit({ 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': 'tasks/\nswarm.yaml\n' });
    return this;
  }

  /** Writes swarm.yaml. Unless the settings say otherwise, the agent is the stand-in, with no reviewer. */
  configure(settings) {
    const agents = { 'stand-in': { command: [join(project, 'test/support/stand-in')], env: ['SCRATCH'] } };
    this.write({
      'swarm.yaml': stringify({
        agent: 'stand-in',
        mutants: 0,
        review: false,
        ...settings,
        agents: { ...agents, ...settings.agents },
      }),
    });
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      const file = join(this.repo, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { mode: text.toString().startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  commit(files, message = 'Change files') {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.repo, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /** Puts a program on PATH, ahead of any real one. */
  program(name, script) {
    writeFileSync(join(this.root, 'bin', name), `#!/usr/bin/env bash\n${script}\n`, { mode: 0o755 });
  }

  /** Writes a task whose `script` the stand-in runs, and gives its path. */
  task(name, script, front) {
    const path = `tasks/${name}.md`;
    this.write({
      [path]: `${front ? `---\n${stringify(front)}---\n` : ''}# Do ${name}\n\n\`\`\`sh\n${script}\n\`\`\`\n`,
    });
    return path;
  }

  /** Starts the CLI. Await it for `exitCode`, `stdout` and `stderr`. */
  swarm(args, options = {}) {
    const env = { ...this.env, ...options.env };
    const defaults = { cwd: this.repo, extendEnv: false, reject: false, forceKillAfterDelay: 30_000, stdin: 'ignore' };
    return execa(process.execPath, [cli, ...args], { ...defaults, ...options, env });
  }

  /** Starts a worker in the foreground, which the test's end stops. */
  worker(...flags) {
    const worker = this.swarm(['worker', ...flags]);
    this.closers.push(async () => {
      for (const signal of ['SIGCONT', 'SIGTERM']) worker.kill(signal);
      await worker;
    });
    return worker;
  }

  /** Waits until a task's record is as `isSo` wants it, and gives it. */
  until(name, isSo) {
    return eventually(async () => [await this.status(name)].find(isSo), `${name}: ${isSo}`);
  }

  async json(...args) {
    const { stdout, stderr, exitCode } = await this.swarm([...args, '--json']);
    if (!stdout) throw new Error(`swarm ${args.join(' ')} exited with ${exitCode}: ${stderr}`);
    return { ...JSON.parse(stdout), exitCode, stderr };
  }

  /** Runs one task to its end, and gives its record. */
  async run(script, front) {
    const { tasks, stderr } = await this.json('run', '--force', this.task('job', script, front));
    if (!tasks) throw new Error(stderr);
    return tasks[0];
  }

  async status(name) {
    return (await this.json('status', name)).tasks[0];
  }

  /** Puts the real CLI of an agent behind a scripted model, and makes it the agent. */
  async model(agent, script, settings = {}) {
    const start = {
      codex: startCodexModel,
      claude: startClaudeModel,
      gemini: startGeminiModel,
      opencode: startOpenCodeModel,
    }[agent];
    const model = await start(join(this.home, agent === 'opencode' ? '.config/opencode' : `.${agent}`), script);
    this.closers.push(model.close);
    Object.assign(this.env, model.env);
    this.configure({ agent, ...settings });
    return model;
  }

  /** What the stand-in was given. */
  prompt(task, attempt) {
    return read(join(this.root, 'prompts', `${task.id}.${attempt}`));
  }

  /** Waits for an agent's `tell`, and gives its process id. */
  async told(sign) {
    await eventually(() => existsSync(join(this.root, sign)), `the sign "${sign}"`);
    return Number(read(join(this.root, sign)));
  }

  /** Ends an agent's `await`. */
  tell(sign) {
    writeFileSync(join(this.root, sign), '');
  }

  /** The paths that a commit changes. */
  changed(commit) {
    return this.git('diff-tree', '-r', '-z', '--no-commit-id', '--name-only', commit).split('\0').filter(Boolean);
  }
}

export function read(file) {
  return readFileSync(file, 'utf8');
}

/** A final answer for a scripted model. */
export function answer(files, validation = 'Not run.') {
  const list = files.map((file) => `- \`${file}\``).join('\n') || 'None';
  const sections = [`Summary\nOutcome: done\nWorked on it.`, `Files Changed\n${list}`, `Validation\n${validation}`];
  return { say: [...sections, 'Remaining Risks\n- Little was tried.'].map((text) => `## ${text}`).join('\n\n') };
}

export function codes(attempt, severity = 'error') {
  return attempt.findings.filter((finding) => finding.severity === severity).map(({ code }) => code);
}

export function outcomes(task) {
  return task.attempts.map(({ outcome }) => outcome);
}
