import { execa } from 'execa';

/** The entries that git prints, NUL-separated or one line. A refusal, such as "nothing is ignored", gives none. */
export async function askGit(root: string, args: string[], input = ''): Promise<string[]> {
  const { stdout = '', failed } = await execa('git', args, { cwd: root, input, reject: false, timeout: 60_000 });
  return failed ? [] : stdout.split('\0').filter((entry) => entry !== '');
}

export function ignoredAmong(root: string, paths: string[]): Promise<string[]> {
  return askGit(root, ['check-ignore', '-z', '--stdin'], paths.join('\0'));
}
