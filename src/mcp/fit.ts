/** The most bytes in one answer. Clients cut a longer one wherever it happens to be, or refuse it. */
export const mostBytes = 24_000;
/** Leaves room for the words about a cut. */
const pageBytes = mostBytes - 600;

/** What remains of each task when there is no room for all of it. */
const brief = [
  ...['id', 'name', 'state', 'step', 'waiting', 'reason', 'cause', 'questions', 'proof', 'branch'],
  ...['standing', 'needsDecision', 'note', 'next'],
];

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** As JSON. If that is too long, long texts and lists are shortened, and `cut` says so and ends with `rest`. */
export function fitJson(view: object, rest: string): string {
  if (sizeOf(view) <= mostBytes) return JSON.stringify(view);
  const cut = { message: `Too long, so texts and lists are shortened where they end in "… N more". ${rest}` };
  return JSON.stringify({ ...shrink(view, pageBytes), cut });
}

/** A view with tasks, from `offset` on. If they do not all fit, each is given in brief, and as many as fit. */
export function fitTasks(view: { tasks: object[] }, tool: 'status' | 'report', offset = 0): string {
  const { tasks } = view;
  if (offset === 0 && (tasks.length <= 1 || sizeOf(view) <= mostBytes))
    return fitJson(view, `For all of it, run in a shell: swarm ${tool} TASK --json`);
  const frame = shrink({ ...view, tasks: [] }, pageBytes / 4);
  const rows: object[] = [];
  let room = pageBytes - sizeOf(frame);
  for (const task of tasks.slice(offset)) {
    const entries = Object.entries(task).filter(([key, value]) => brief.includes(key) && value !== null);
    const row = shrink(Object.fromEntries(entries), 2000);
    room -= sizeOf(row) + 1;
    if (room < 0) break;
    rows.push(row);
  }
  const end = offset + rows.length;
  const nextOffset = end < tasks.length ? end : null;
  const message = [
    `Too long, so this has ${rows.length} of ${tasks.length} tasks, in brief.`,
    ...(nextOffset === null ? [] : [`For the next, call ${tool} with offset ${nextOffset} and the same tasks.`]),
    `For all about a task, call ${tool} with its id alone.`,
  ].join(' ');
  return JSON.stringify({ ...frame, tasks: rows, cut: { message, total: tasks.length, nextOffset } });
}

/** One page of a text, from the byte `offset` or else its end. A page ends with a line, unless one line fills it. */
export function fitText(text: string, offset: number | 'end'): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= mostBytes && (offset === 0 || offset === 'end')) return text;
  const atCharacter = (at: number): number => (((bytes[at] ?? 0) & 0xc0) === 0x80 ? atCharacter(at + 1) : at);
  const lastPage = (): number => {
    const earliest = bytes.length - pageBytes;
    const line = bytes.subarray(0, earliest + pageBytes / 2).indexOf('\n', earliest - 1);
    return line === -1 ? earliest : line + 1;
  };
  const start = atCharacter(offset === 'end' ? lastPage() : Math.min(offset, bytes.length));
  const lineEnd = start + bytes.subarray(start, start + pageBytes).lastIndexOf('\n') + 1;
  const isLast = start + pageBytes >= bytes.length;
  const end = isLast ? bytes.length : lineEnd > start ? lineEnd : atCharacter(start + pageBytes);
  const more = isLast ? 'This is the end; offset 0 gives the start' : `For the rest, call again with offset ${end}`;
  return `[Cut: bytes ${start} to ${end} of ${bytes.length}. ${more}.]\n${bytes.toString('utf8', start, end)}`;
}

function shrink(view: object, bytes: number): object {
  let shorter = view;
  for (let most = 4096; most >= 1 && sizeOf(shorter) > bytes; most /= 2) shorter = clip(view, most) as object;
  return shorter;
}

/** Ids, branches and commands stay whole until nothing else is left to cut. */
function clip(value: unknown, most: number): unknown {
  if (typeof value === 'string') {
    const longest = most > 2 ? Math.max(most, 200) : 40;
    if (value.length <= longest) return value;
    return `${value.slice(0, longest).replace(/[\uD800-\uDBFF]$/, '')}… ${value.length - longest} more`;
  }
  if (Array.isArray(value)) {
    const left = value.length - most;
    return [...value.slice(0, most).map((item) => clip(item, most)), ...(left > 0 ? [`… ${left} more`] : [])];
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, clip(item, most)]));
}
