// Builds dist/. Also npm's `prepare` step, which is why it can fetch its own compiler.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const compiler = 'node_modules/.bin/tsc';

// `npm i -g git+…` leaks its global flag into the clone's own install, which then has no dev dependencies.
// That install also races the outer one for swarm's dependencies, which is why package.json bundles them.
if (!existsSync(compiler)) {
  const flags = ['--global=false', '--location=project', '--include=dev', '--ignore-scripts'];
  execFileSync('npm', ['ci', ...flags], { stdio: ['ignore', 2, 2] });
}
rmSync('dist', { recursive: true, force: true });
execFileSync(compiler, { stdio: 'inherit' });

// The library stays as compiled. The programs are bundled: finding and loading a thousand files was most of a start.
const { build } = await import('esbuild');
const requireFor = "import { createRequire as requireFor } from 'node:module';";
const programs = {
  outdir: 'dist/bin',
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  external: ['msgpackr-extract', 'pg', 'redis'],
  plugins: [{ name: 'english-only', setup: dropZodLocales }],
  banner: {
    js: `${requireFor} const require = requireFor(import.meta.url), __filename = import.meta.filename;`,
  },
};
// Only short commands load their code piece by piece. Whatever lasts is one file, which no upgrade can take away.
const workers = readdirSync('workers').filter((file) => file !== 'syntax.ts');
await Promise.all([
  build({ ...programs, entryPoints: [{ in: 'src/cli/start.ts', out: 'swarm' }], splitting: true }),
  build({ ...programs, entryPoints: workers.map((file) => `workers/${file}`) }),
  // It is started from memory, so it has no address of its own.
  build({
    ...programs,
    entryPoints: ['workers/syntax.ts'],
    define: { 'import.meta.url': 'hostUrl' },
    banner: {
      js: `${requireFor} import { getEnvironmentData as fromHost } from 'node:worker_threads'; const hostUrl = fromHost('swarm:url'), require = requireFor(hostUrl);`,
    },
    footer: { js: '//# sourceURL=syntax.js' },
  }),
]);

// esbuild leaves other characters in patterns as they are, and one is enough for V8 to hold a file at two bytes each.
for (const file of readdirSync('dist/bin').map((name) => `dist/bin/${name}`)) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped));
}

// The syntax thread's parsers. Their package has many more, and users need none of it.
const parsers = ['go', 'javascript', 'python', 'rust', 'tsx', 'typescript'].map((name) => `tree-sitter-${name}.wasm`);
const [grammars, runtime] = ['node_modules/@vscode/tree-sitter-wasm', 'node_modules/web-tree-sitter'];
mkdirSync('dist/grammars');
for (const file of parsers) copyFileSync(`${grammars}/wasm/${file}`, `dist/grammars/${file}`);
copyFileSync(`${runtime}/web-tree-sitter.wasm`, 'dist/grammars/web-tree-sitter.wasm');
const licences = ['scripts/grammars-notice.txt', `${runtime}/LICENSE`, `${grammars}/LICENSE`];
writeFileSync('dist/grammars/LICENSE', licences.map((file) => readFileSync(file, 'utf8')).join('\n'));

// The page of `swarm ui`. Its libraries are bundled into it, so it needs no network.
await build({
  entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((file) => `src/web/page/${file}`),
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  format: 'esm',
  loader: { '.html': 'copy', '.svg': 'copy' },
  alias: { react: 'preact/compat' },
  // Or the Markdown parser would decode entities through innerHTML, which the page's policy forbids.
  conditions: ['worker', 'module'],
});

const { configSchema } = await import('../dist/src/config/json-schema.js');
writeFileSync('dist/swarm.schema.json', `${JSON.stringify(configSchema(), null, 2)}\n`);

/** Half of zod is its messages in other languages, which `import { z }` would bring along. */
function dropZodLocales(bundler) {
  const contents = "export { default as en } from './en.js';";
  bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({ contents }));
}
