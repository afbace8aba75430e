import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { pickVariables } from '../../process/environment.js';
import { secretsInFile, secretValues } from '../../redact/known-secrets.js';
import { openCodeFolder } from '../../sandbox/logins.js';
import { findProgram, unavailable } from '../cli.js';
import { readText, resolveFrom } from '../files.js';
import { isObject, Json } from '../json.js';
import { loginKeeper } from './opencode-login.js';
import { hostsOf, type Profile, readSettings } from './profile.js';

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
const xdgKinds = ['config', 'data', 'state', 'cache'];
const authFile = (): string => join(openCodeFolder('data'), 'auth.json');

export const opencode: Profile = {
  locate: () => findProgram({ name: 'opencode', install: 'npm install -g opencode-ai' }),
  logIn: 'Run opencode auth login, and set `model` to PROVIDER/MODEL in swarm.yaml or in your opencode.json',
  loginFiles: () => [authFile()],

  async account(asked) {
    const layers = await userSettings();
    const last = (key: string): string | undefined => layers.map((layer) => layer.text(key)).findLast(Boolean);
    const logins = await readSettings(authFile());
    const model = asked ?? last('model') ?? (await recentModel());
    if (model !== undefined && !/^[^/]+\/./.test(model))
      throw unavailable(`OpenCode has no model ${model}`, 'Write `model` as PROVIDER/MODEL');
    // Left to itself with no login, it would send the project to a free model that the user never chose.
    const id = model?.split('/')[0] ?? Object.keys(logins.table())[0] ?? Object.keys(usual).find(hasKey) ?? '';
    const entries = layers.map((layer) => layer.get('provider', id)).filter(Boolean);
    const catalogue = await readText(join(openCodeFolder('cache'), 'models.json'));
    const sources = new Json([Json.parse(catalogue).get(id), ...entries]).list();
    const named = JSON.stringify(entries).match(/(?<=\{env:)\w+/g) ?? [];
    const env = pickVariables([...(usual[id]?.env ?? []), ...sources.flatMap((each) => each.texts('env')), ...named]);
    const own = layers.map((layer) => layer.text('provider', id, 'options', 'baseURL')).findLast(Boolean);
    const addresses = (own ? [own] : sources.flatMap((each) => each.texts('api'))).map((address) =>
      address.replace(/\{env:(\w+)\}|\$\{(\w+)\}/g, (_, one, other) => env[one ?? other] ?? ''),
    );
    const stored = logins.at(id);
    const tokens = Object.fromEntries(['key', 'access', 'refresh'].map((name) => [`${name}_token`, stored.text(name)]));
    const [key] = Object.keys(env);
    const keyless = entries.length > 0 || id === 'opencode' ? `left to the provider ${id}` : undefined;
    return {
      login: stored.value ? `logged in to ${id}` : key ? `${key} is set` : keyless,
      hosts: [...(own ? [] : (usual[id]?.hosts ?? [])), ...hostsOf([...addresses, ...Object.values(env)])],
      env,
      secrets: [
        ...secretValues(env),
        ...secretsInFile(JSON.stringify(entries).replace(/\{env:\w+\}/g, '')),
        ...secretValues(tokens),
      ],
      async settle(home, { role, worktree, env: given }) {
        const put = async (path: string, text: string): Promise<string> => {
          await mkdir(dirname(join(home, path)), { recursive: true });
          await writeFile(join(home, path), text, { mode: 0o600 });
          return join(home, path);
        };
        const copy = await put('data/opencode/auth.json', JSON.stringify({ [id]: stored.value }));
        if (catalogue) await put('cache/opencode/models.json', catalogue);
        const instructions = ['AGENTS.md', 'CLAUDE.md'].map((name) => join(worktree, name)).filter(existsSync);
        const settings = {
          ...{ model, enabled_providers: [id], provider: { [id]: entries.reduce(merged, {}) } },
          small_model: [last('small_model')].find((small) => small?.startsWith(`${id}/`)),
          instructions: role === 'author' ? instructions.slice(0, 1) : [],
          // A formatter would change lines that the task is not about.
          ...{ share: 'disabled', snapshot: false, formatter: false, lsp: false },
          permission: { task: 'deny', skill: 'deny', question: 'deny' },
          agent: { title: { disable: true } },
        };
        await put('config/opencode/opencode.json', JSON.stringify(settings));
        const folders = xdgKinds.map((kind) => [`XDG_${kind.toUpperCase()}_HOME`, join(home, kind)]);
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
          keepLogin: stored.get('type') === 'oauth' ? loginKeeper(id, stored, { users: authFile(), copy }) : undefined,
        };
      },
    };
  },
};

function hasKey(id: string): boolean {
  return Boolean(process.env[usual[id]?.env[0] ?? '']);
}

/** Each goes over those before it. A `{file:…}` in a provider is replaced by its text, since the sandbox may hide the file. */
async function userSettings(): Promise<Json[]> {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_CONTENT = '{}' } = process.env;
  const files = ['config.json', 'opencode.json', 'opencode.jsonc'].map((name) => join(openCodeFolder('config'), name));
  const read = async (file: string): Promise<Json> => {
    const settings = await readSettings(file);
    let text = JSON.stringify(settings.table('provider'));
    for (const [whole, path = ''] of text.matchAll(/\{file:([^}]+)\}/g)) {
      const content = await readText(resolveFrom(dirname(file), path));
      text = text.replace(whole, () => JSON.stringify(content.trim()).slice(1, -1));
    }
    return new Json({ ...settings.table(), provider: JSON.parse(text) });
  };
  const inFiles = await Promise.all([...files, ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : [])].map(read));
  return [...inFiles, Json.parse(OPENCODE_CONFIG_CONTENT)];
}

async function recentModel(): Promise<string | undefined> {
  const [recent] = Json.parse(await readText(join(openCodeFolder('state'), 'model.json'))).list('recent');
  return recent && `${recent.get('providerID')}/${recent.get('modelID')}`;
}

function merged(under: unknown, over: unknown): unknown {
  if (!isObject(over) || Array.isArray(over)) return over;
  const base = new Json(under).table();
  return {
    ...base,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merged(base[key], value)])),
  };
}
