import { z } from 'zod';

/** What a reviewer is asked for. Both CLIs need every key to be required. */
export const answerSchema = z.object({
  requirements: z.array(z.object({ quote: z.string(), met: z.boolean(), evidence: z.string() })),
  defects: z.array(
    z.object({ path: z.string(), line: z.number().nullable(), what: z.string(), repro: z.string().nullable() }),
  ),
  flags: z.array(z.object({ id: z.string(), justified: z.boolean(), why: z.string() })),
  notes: z.array(z.string()),
});

export type Answer = z.infer<typeof answerSchema>;
