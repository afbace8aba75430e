import { z } from 'zod';

const list = z.array(z.string()).default([]);

/** What a planner is asked for. Any other key is dropped. */
export const answerSchema = z.object({
  tasks: z.array(
    z.object({ name: z.string(), title: z.string(), text: z.string(), needs: list, scope: list, verify: list }),
  ),
  questions: list,
});

export type Answer = z.infer<typeof answerSchema>;
export type Draft = Answer['tasks'][number];

/** What is wrong with a plan. */
export interface Fault {
  /** `null` if it is about the whole plan. */
  task: string | null;
  /** With an error, no file is written. */
  severity: 'error' | 'warning';
  message: string;
}

export function describeFault({ task, message }: Fault): string {
  return task === null ? message : `${task}: ${message}`;
}
