import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { SwarmError } from '../../error/swarm-error.js';
import { pickVariables } from '../../process/environment.js';
import { secretsInFile, secretValues } from '../../redact/known-secrets.js';
import { openCodeFolder } from '../../sandbox/logins.js';
import { findProgram } from '../cli.js';
import { field, maybe, parseJson } from '../transcript/rules.js';
import { loginKeeper } from './opencode-login.js';
import { at, hostsOf, type Profile, readSettings, readText } from './profile.js';

/** The providers whose address is in their own library, and so not in OpenCode's list, with their keys. */
const usual: Record<string, { hosts: string[]; env: string[] }> = {
  anthropic: { hosts: ['api.anthropic.com'], env: ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'] },
  openai: { hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'], env: ['OPENAI_API_KEY', 'OPENAI_BASE_URL'] },
  google: { hosts: ['generativelanguage.googleapis.com'], env: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'] },
  opencode: { hosts: ['opencode.ai'], env: ['OPENCODE_API_KEY'] },
  openrouter: { hosts: ['openrouter.ai'], env: ['OPENROUTER_API_KEY'] },
  'github-copilot': { hosts: ['api.githubcopilot.com'], env: [] },
  xai: { hosts: ['api.x.ai'], env: ['XAI_API_KEY'] },
  mistral: { hosts: ['api.mistral.ai'], env: ['MISTRAL_API_KEY'] },
  groq: { hosts: ['api.groq.com'], env: ['GROQ_API_KEY'] },
  cerebras: { hosts: ['api.cerebras.ai'], env: ['CEREBRAS_API_KEY'] },
};

/** One of its loaders ignores PROJECT_CONFIG, and runs the plugins that the worktree has at the start. */
const switchedOff = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'PROJECT_CONFIG', 'CLAUDE_CODE', 'EXTERNAL_SKILLS'];
const described = z.object({ api: maybe(z.string()), env: z.array(z.string()).catch([]) }).catch({ env: [] });

export const opencode: Profile = {
  locate: () => findProgram({ name: 'opencode', install: 'npm install -g opencode-ai' }),
  logIn: 'Run opencode auth login, and set `model` to PROVIDER/MODEL in swarm.yaml or in your opencode.json',
  loginFiles: () => [join(openCodeFolder('data'), 'auth.json')],

  async account(asked) {
    const layers = await userSettings();
    const last = (key: string): unknown => layers.map((layer) => layer[key]).findLast(Boolean);
    const authFile = join(openCodeFolder('data'), 'auth.json');
    const logins = await readSettings(authFile);
    const model = asked ?? (last('model') as string | undefined) ?? (await recentModel());
    if (model !== undefined && !/^[^/]+\/./.test(model))
      throw new SwarmError('missing', {
        message: `OpenCode has no model ${model}`,
        hint: 'Write `model` as PROVIDER/MODEL',
      });
    // Left to itself with no login, it would send the project to a free model that the user never chose.
    const id = model?.split('/')[0] ?? Object.keys(logins)[0] ?? Object.keys(usual).find(hasKey) ?? '';
    const entries = layers.map((layer) => field(layer.provider, id)).filter(Boolean);
    const catalogue = await readText(join(openCodeFolder('cache'), 'models.json'));
    const sources = [field(parseJson(catalogue), id), ...entries].map((each) => described.parse(each));
    const named = JSON.stringify(entries).match(/(?<=\{env:)\w+/g) ?? [];
    const env = pickVariables([...(usual[id]?.env ?? []), ...sources.flatMap((each) => each.env), ...named]);
    const own = entries.map((entry) => at(entry, 'options.baseURL')).findLast(Boolean);
    const addresses = (own ? [own] : sources.map(({ api }) => api)).map((address) =>
      String(address).replace(/\{env:(\w+)\}|\$\{(\w+)\}/g, (_, one, other) => env[one ?? other] ?? ''),
    );
    const stored = field(logins, id);
    const [key] = Object.keys(env);
    const keyless = entries.length > 0 || id === 'opencode' ? `left to the provider ${id}` : undefined;
    return {
      login: stored ? `logged in to ${id}` : key ? `${key} is set` : keyless,
      hosts: [...(own ? [] : (usual[id]?.hosts ?? [])), ...hostsOf([...addresses, ...Object.values(env)])],
      env,
      secrets: [
        ...secretValues(env),
        ...secretsInFile(JSON.stringify(entries).replace(/\{env:\w+\}/g, '')),
        ...secretValues(
          Object.fromEntries(
            ['key', 'access', 'refresh'].map((name) => [`${name}_token`, field(stored, name) as string]),
          ),
        ),
      ],
      async settle(home, { role, worktree, env: given }) {
        const put = async (path: string, text: string): Promise<string> => {
          await mkdir(dirname(join(home, path)), { recursive: true });
          await writeFile(join(home, path), text, { mode: 0o600 });
          return join(home, path);
        };
        const copy = await put('data/opencode/auth.json', JSON.stringify({ [id]: stored }));
        if (catalogue) await put('cache/opencode/models.json', catalogue);
        const instructions = ['AGENTS.md', 'CLAUDE.md'].map((name) => join(worktree, name)).filter(existsSync);
        const settings = {
          ...{ model, enabled_providers: [id], provider: { [id]: entries.reduce(merged, {}) } },
          small_model: [last('small_model')].find((small) => String(small).startsWith(`${id}/`)),
          instructions: role === 'author' ? instructions.slice(0, 1) : [],
          // A formatter would change lines that the task is not about.
          ...{ share: 'disabled', snapshot: false, formatter: false, lsp: false },
          permission: { task: 'deny', skill: 'deny', question: 'deny' },
          agent: { title: { disable: true } },
        };
        await put('config/opencode/opencode.json', JSON.stringify(settings));
        const folders = ['config', 'data', 'state', 'cache'].map((name) => [
          `XDG_${name.toUpperCase()}_HOME`,
          join(home, name),
        ]);
        return {
          args: ['acp'],
          env: {
            ...Object.fromEntries([...folders, ...switchedOff.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])]),
            // With no plugins, it need not install their library at each start.
            ...{ OPENCODE_PURE: '1', npm_config_offline: 'true' },
            // It listens on a port, which with `network: true` is the machine's.
            OPENCODE_SERVER_PASSWORD: randomUUID(),
            // Where it has put ripgrep.
            PATH: [given.PATH, join(openCodeFolder('cache'), 'bin')].join(delimiter),
          },
          watch: { agent: 'opencode' },
          keepLogin: loginKeeper(id, stored, { users: authFile, copy }),
        };
      },
    };
  },
};

function hasKey(id: string): boolean {
  return Boolean(process.env[usual[id]?.env[0] ?? '']);
}

/** Each goes over those before it. A `{file:…}` in a provider is replaced by its text, since the sandbox may hide the file. */
async function userSettings(): Promise<Record<string, unknown>[]> {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_CONTENT = '{}' } = process.env;
  const files = ['config.json', 'opencode.json', 'opencode.jsonc'].map((name) => join(openCodeFolder('config'), name));
  const read = async (file: string): Promise<Record<string, unknown>> => {
    const settings = await readSettings(file);
    let text = JSON.stringify(settings.provider ?? {});
    for (const [whole, path = ''] of text.matchAll(/\{file:([^}]+)\}/g)) {
      const content = await readText(resolve(dirname(file), path.replace(/^~(?=\/)/, homedir())));
      text = text.replace(whole, () => JSON.stringify(content.trim()).slice(1, -1));
    }
    return { ...settings, provider: JSON.parse(text) };
  };
  const inFiles = await Promise.all([...files, ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : [])].map(read));
  return [...inFiles, Object(parseJson(OPENCODE_CONFIG_CONTENT))];
}

async function recentModel(): Promise<string | undefined> {
  const recent = at(parseJson(await readText(join(openCodeFolder('state'), 'model.json'))), 'recent.0');
  return recent ? `${field(recent, 'providerID')}/${field(recent, 'modelID')}` : undefined;
}

function merged(under: unknown, over: unknown): unknown {
  if (typeof over !== 'object' || over === null || Array.isArray(over)) return over;
  const entries = Object.entries(over).map(([key, value]) => [key, merged(field(under, key), value)]);
  return { ...Object(under), ...Object.fromEntries(entries) };
}
