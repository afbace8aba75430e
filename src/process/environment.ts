import picomatch from 'picomatch';

/** What any toolchain needs to find itself. None of it is a secret. */
const ordinary = [
  '{PATH,HOME,USER,LOGNAME,SHELL,TERM,TZ,TMPDIR,LANG,LANGUAGE,LC_*,XDG_*_HOME}',
  '{SSL_CERT_FILE,SSL_CERT_DIR,NIX_SSL_CERT_FILE,NODE_EXTRA_CA_CERTS,*_CA_BUNDLE,GIT_SSL_CAINFO,PIP_CERT}',
  '{NVM_DIR,VOLTA_HOME,FNM_DIR,PNPM_HOME,BUN_INSTALL,COREPACK_HOME,npm_config_cache,YARN_CACHE_FOLDER}',
  '{PYENV_ROOT,PYENV_VERSION,PYTHONDONTWRITEBYTECODE,PIP_CACHE_DIR,UV_CACHE_DIR}',
  '{GOROOT,GOPATH,GOCACHE,GOMODCACHE,GOFLAGS,GOTOOLCHAIN,GOPRIVATE,CARGO_HOME,RUSTUP_HOME,RUSTUP_TOOLCHAIN}',
  '{JAVA_HOME,GRADLE_USER_HOME,DOTNET_ROOT,GEM_HOME,RBENV_ROOT,ASDF_DIR,ASDF_DATA_DIR,MISE_DATA_DIR}',
  '{LD_LIBRARY_PATH,PKG_CONFIG_PATH,SDKROOT,DEVELOPER_DIR,CC,CXX}',
];

/** How to reach the outside. These can hold a password, so only set-up and the agent's own process get them. */
export const networkVariables: string[] = [
  '{HTTP,HTTPS,ALL,NO}_PROXY',
  '{http,https,all,no}_proxy',
  '{npm_config_registry,NPM_CONFIG_REGISTRY,COREPACK_NPM_REGISTRY,COREPACK_INTEGRITY_KEYS}',
  '{PIP_INDEX_URL,PIP_EXTRA_INDEX_URL,PIP_FIND_LINKS,UV_INDEX_URL,GOPROXY}',
];

const matchers = new Map<string, picomatch.Matcher>();

/** An allow-listed environment: the ordinary variables, and those that match `also`. */
export function allowedEnvironment(also: string[]): Record<string, string> {
  // A top-level bash takes Node's pipes for a remote login, and would read ~/.bashrc with all that it exports.
  return { ...pickVariables([...ordinary, ...also]), SHLVL: '1' };
}

export function pickVariables(patterns: string[]): Record<string, string> {
  const wanted = matchers.get(String(patterns)) ?? picomatch(patterns);
  matchers.set(String(patterns), wanted);
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value !== undefined && wanted(name) ? [[name, value]] : [],
    ),
  );
}
