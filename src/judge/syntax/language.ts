export type Language = 'js' | 'python' | 'go' | 'rust';

export function languageOf(path: string): Language | undefined {
  if (/\.[cm]?[jt]sx?$/.test(path)) return 'js';
  if (path.endsWith('.py')) return 'python';
  if (path.endsWith('.go')) return 'go';
  return path.endsWith('.rs') ? 'rust' : undefined;
}
