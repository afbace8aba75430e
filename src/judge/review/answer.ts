import { z } from 'zod';
import type { Flag } from '../../task/review.js';

/** What a reviewer is asked for. Both CLIs need every key to be required. */
const answerSchema = z.object({
  requirements: z.array(z.object({ quote: z.string(), met: z.boolean(), evidence: z.string() })),
  defects: z.array(
    z.object({ path: z.string(), line: z.number().nullable(), what: z.string(), repro: z.string().nullable() }),
  ),
  flags: z.array(z.object({ id: z.string(), justified: z.boolean(), why: z.string() })),
  notes: z.array(z.string()),
});

export type ReviewAnswer = z.infer<typeof answerSchema>;

/** An approval must list a requirement, or nothing was reviewed. An objection counts without one. */
export function usableAnswer(raised: Flag[]): z.ZodType<ReviewAnswer> {
  const isUsable = (answer: ReviewAnswer): boolean =>
    answer.requirements.some(({ quote }) => quote.trim() !== '') ||
    answer.defects.length > 0 ||
    raised.some(({ id, kind }) => kind === 'no_change' || rulingOn(id, answer)?.justified === false);
  return answerSchema.refine(isUsable, { path: ['requirements'], error: 'list what the task asks for' });
}

/** Of two rulings on one flag, the objection counts. */
export function rulingOn(id: string, { flags }: ReviewAnswer): ReviewAnswer['flags'][number] | undefined {
  const said = flags.filter((ruling) => ruling.id.trim().toLowerCase() === id);
  return said.find(({ justified }) => !justified) ?? said[0];
}
