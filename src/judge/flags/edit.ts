/** One way in which a change alters the old tests, or has a tool check less. */
export interface Edit {
  /** `emptied`: the test asserts nothing. `checker`: a script, a setting or a suppression checks less. */
  kind: 'changed' | 'deleted' | 'skipped' | 'emptied' | 'checker';
  path: string;
  /** What happened, without the path. */
  what: string;
  /** The test's groups and title. Empty for helpers and test data. */
  test?: string[];
  /** The test lost some of its statements. */
  rewritten?: boolean;
  /**
   * The test, or a part of it, was taken away with nothing in its place, while the source still has all the names that
   * it used. `with_some_code`: the source has one of them less often.
   */
  dropped?: 'alone' | 'with_some_code';
}

const mostNamed = 12;
const gravity: Edit['kind'][] = ['skipped', 'emptied', 'checker', 'deleted', 'changed'];

/** The gravest edits, file by file, on one line. */
export function describeEdits(edits: Edit[]): string {
  const named = edits.toSorted((a, b) => gravity.indexOf(a.kind) - gravity.indexOf(b.kind)).slice(0, mostNamed);
  const files = [...new Set(named.map(({ path }) => path))].map((path) => {
    const whats = named.filter((edit) => edit.path === path).map(({ what }) => what);
    return `${path}: ${[...new Set(whats)].join(', ')}`;
  });
  return [...files, ...(edits.length > mostNamed ? [`and ${edits.length - mostNamed} more`] : [])].join('; ');
}

/** Tells whether a name in a runner's output is that of the edited test, or of one of its cases. */
export function nameMatcher({ test = [] }: Pick<Edit, 'test'>): (reported: string) => boolean {
  const patterns = test.map((name) =>
    name
      .split(/\$\{.*?\}|%[a-z#]|\$[\w.]+/s)
      .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '[ _]'))
      .join('.*'),
  );
  const title = patterns.pop();
  if (title === undefined) return () => false;
  // Runners put a test's file and groups before its title, and its parameters or subtests after it.
  const parts = [`(?:^|[>›] |::|/)${title}(?:$|[[/]|::| [(>›])`, ...patterns].map((pattern) => new RegExp(pattern));
  return (reported: string): boolean => parts.every((part) => part.test(reported));
}
