import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import picomatch from 'picomatch';
import { pickVariables } from '../../process/environment.js';
import { secretsInFile, secretValues } from '../../redact/known-secrets.js';
import { geminiHome } from '../../sandbox/logins.js';
import { findProgram } from '../cli.js';
import { readText } from '../files.js';
import type { Json } from '../json.js';
import { hostsOf, type Profile, readSettings } from './profile.js';

type Texts = Record<string, string>;

const variables = [
  '{GEMINI_API_*,GEMINI_MODEL,GEMINI_CLI_CUSTOM_HEADERS,CODE_ASSIST_*}',
  'GOOGLE_{API_KEY,APPLICATION_CREDENTIALS,CLOUD_*,GENAI_*,GEMINI_BASE_URL,VERTEX_BASE_URL}',
];
const instructions = ['GEMINI.md', 'AGENTS.md'];
/** Its own ten tries take minutes, in which another agent could have the task. */
const tries = 5;
const commandSilenceSeconds = 600;

export const gemini: Profile = {
  locate: () => findProgram({ name: 'gemini', install: 'npm install -g @google/gemini-cli' }),
  logIn: 'Run gemini and log in, or set GEMINI_API_KEY',

  async account(model) {
    const users = await readSettings(join(geminiHome(), 'settings.json'));
    const saved = parseEnv((await readText(join(geminiHome(), '.env'))) || (await readText(join(homedir(), '.env'))));
    const isWanted = picomatch(variables);
    const fromFile = Object.entries(saved).flatMap(([name, value]) => (value && isWanted(name) ? [[name, value]] : []));
    const env: Texts = { ...Object.fromEntries(fromFile), ...pickVariables(variables) };
    const type = String(users.get('security', 'auth', 'selectedType') ?? typeFrom(env));
    const { files, hosts, key } = provider(type, env);
    const texts = await Promise.all(Object.values(files).map(readText));
    const logins = Object.keys(files).flatMap((name, index) => (texts[index] ? { name, text: texts[index] } : []));
    const stored = texts[0] ? 'logged in' : undefined;
    return {
      login: env[key] ? `${key} is set` : (stored ?? (type === 'gateway' ? 'left to the gateway' : undefined)),
      hosts,
      env,
      secrets: [...secretValues(env), ...texts.flatMap(secretsInFile)],
      async settle(home, { role, worktree }) {
        const folder = join(home, '.gemini');
        await mkdir(folder);
        await writeFile(join(folder, 'settings.json'), JSON.stringify(settings(users, type)));
        for (const { name, text } of logins) await writeFile(join(folder, name), text, { mode: 0o600 });
        // It reads these only in a folder that it trusts, where it would also run the hooks in `.gemini/`.
        for (const name of role === 'author' ? instructions : [])
          await symlink(join(worktree, name), join(folder, name));
        const hasCloudLogin = logins.some(({ name }) => name === 'cloud.json');
        return {
          args: ['--acp', ...(model === undefined ? [] : ['--model', model])],
          env: {
            ...{ GEMINI_CLI_HOME: home, GEMINI_CLI_TRUST_WORKSPACE: 'false' },
            ...{ GEMINI_CLI_NO_RELAUNCH: 'true', NO_BROWSER: 'true', GEMINI_DEBUG_LOG_FILE: join(folder, 'debug.log') },
            ...(hasCloudLogin && { GOOGLE_APPLICATION_CREDENTIALS: join(folder, 'cloud.json') }),
          },
          watch: { agent: 'gemini', folder },
        };
      },
    };
  },
};

function typeFrom(env: Texts): string {
  if (env.GOOGLE_GENAI_USE_GCA === 'true') return 'oauth-personal';
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true') return 'vertex-ai';
  return env.GOOGLE_GEMINI_BASE_URL ? 'gateway' : 'gemini-api-key';
}

/** For one way to log in: the user's files by the names of their copies, the hosts, and the variable that may do instead. */
function provider(type: string, env: Texts): { files: Texts; hosts: string[]; key: string } {
  const own = (name: string): Texts => ({ [name]: join(geminiHome(), name) });
  const host = (address: string | undefined, usual: string): string[] => (address ? hostsOf([address]) : [usual]);
  const tokens = 'oauth2.googleapis.com';
  if (type === 'oauth-personal') {
    // With the account's name at hand, it does not ask www.googleapis.com for it.
    const files = { ...own('oauth_creds.json'), ...own('google_accounts.json') };
    const hosts = [tokens, ...host(env.CODE_ASSIST_ENDPOINT, 'cloudcode-pa.googleapis.com')];
    return { files, hosts, key: 'GOOGLE_CLOUD_ACCESS_TOKEN' };
  }
  if (type === 'vertex-ai') {
    const usual = join(homedir(), '.config/gcloud/application_default_credentials.json');
    const regional = [`${env.GOOGLE_CLOUD_LOCATION}-aiplatform`, `aiplatform.${env.GOOGLE_CLOUD_LOCATION}.rep`];
    const hosts = [tokens, ...host(env.GOOGLE_VERTEX_BASE_URL, 'aiplatform.googleapis.com')];
    return {
      files: env.GOOGLE_API_KEY ? {} : { 'cloud.json': env.GOOGLE_APPLICATION_CREDENTIALS ?? usual },
      hosts: [...hosts, ...(env.GOOGLE_CLOUD_LOCATION ? regional.map((name) => `${name}.googleapis.com`) : [])],
      key: 'GOOGLE_API_KEY',
    };
  }
  const hosts = host(env.GOOGLE_GEMINI_BASE_URL, 'generativelanguage.googleapis.com');
  return { files: env.GEMINI_API_KEY ? {} : own('gemini-credentials.json'), hosts, key: 'GEMINI_API_KEY' };
}

function settings(users: Json, selectedType: string): object {
  const maxAttempts = users.get('general', 'maxAttempts') ?? tries;
  return {
    model: users.get('model'),
    modelConfigs: users.get('modelConfigs'),
    billing: users.get('billing'),
    security: { auth: { selectedType } },
    general: { enableAutoUpdate: false, maxAttempts, plan: { enabled: false } },
    privacy: { usageStatisticsEnabled: false },
    context: { fileName: instructions },
    advanced: { ignoreLocalEnv: true },
    tools: { shell: { enableInteractiveShell: false, inactivityTimeout: commandSilenceSeconds } },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    experimental: { enableAgents: false },
  };
}
