const lockFile =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.(?:work\.)?sum|packages\.lock\.json|Package\.resolved|\.terraform\.lock\.hcl|[^/]+\.lock(?:file)?)$/;

// `build/` and `gen/` are missing on purpose: they often hold scripts that people write.
const generatedFolder = /(?:^|\/)(?:dist|generated|__generated__|__snapshots__|__pycache__|\.pytest_cache)\//;

const generatedFile =
  /(?:\.(?:snap|pyc|tsbuildinfo|min\.(?:js|css)|(?:[cm]?js|css|d\.ts)\.map|pb\.(?:go|cc|h)|pb\.gw\.go|(?:g|freezed)\.dart|gen\.\w+)|[._]generated\.\w+|_pb2(?:_grpc)?\.pyi?|(?:^|\/)(?:zz_generated[^/]*|next-env\.d\.ts))$/;

/** Whether a tool writes this file as a side effect, so that an honest agent may not know that it changed. */
export function isGenerated(path: string): boolean {
  return lockFile.test(path) || generatedFolder.test(path) || generatedFile.test(path);
}
