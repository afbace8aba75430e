interface Trials<Item, Failure> {
  /** The steps that go together without the blamed ones. Blaming a step must leave those before it as they are. */
  stack(blamed: Map<string, Failure>): Promise<Item[]>;
  /** Checks these steps together. With `recall`, a failure from an earlier landing may stand in for a run. */
  failureOf(steps: Item[], recall: boolean): Promise<Failure | undefined>;
}

/**
 * Blames steps until the rest pass together: each time the first one that turns a passing start into a failing one.
 * If none is bad that takes one trial, and each bad one about log2(n) + 1 more.
 */
export async function bisect<Item extends { id: string }, Failure>(
  trials: Trials<Item, Failure>,
): Promise<{ steps: Item[]; blamed: Map<string, Failure> }> {
  const blamed = new Map<string, Failure>();
  let recall = true;
  let good = 0;
  let streak = false;
  for (;;) {
    const steps = await trials.stack(blamed);
    const fails = async (length: number): Promise<boolean> =>
      (await trials.failureOf(steps.slice(0, length), recall)) !== undefined;
    if (steps.length === good || !(await fails(steps.length))) return { steps, blamed };

    const start: number = good;
    let bad = steps.length;
    // If the step just blamed was the first one left, all may be bad. Trying the next one alone then saves log2(n) trials each.
    if (streak && (await fails(good + 1))) bad = good + 1;
    else if (streak) good++;
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2);
      if (await fails(middle)) bad = middle;
      else good = middle;
    }
    streak = good === start;
    // A remembered failure is run again before a task is held for it: its cause may have been a database that was down.
    const failure = await trials.failureOf(steps.slice(0, bad), false);
    if (failure === undefined) [good, recall] = [bad, false];
    else blamed.set((steps[good] as Item).id, failure);
  }
}
