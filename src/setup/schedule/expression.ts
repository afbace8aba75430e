import { Cron } from 'croner';
import { messageOf, SwarmError } from '../../error/swarm-error.js';

const VALUE = String.raw`(?:\d+|[a-z]{3})`;
const ITEM = String.raw`(?:(?:\*|${VALUE}-${VALUE})(?:/\d+)?|${VALUE})`;
const FIELD = `${ITEM}(?:,${ITEM})*`;
/** croner also knows seconds, `L`, `W`, `#` and `?`. The system's cron does not. */
const CLASSIC = new RegExp(`^${FIELD}(?: ${FIELD}){4}$|^@(?:hourly|daily|midnight|weekly|monthly|yearly|annually)$`);

/** The expression as a crontab holds it, and when it next fires. */
export function readExpression(text: string): { expression: string; next: Date } {
  const expression = text.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, ' ');
  const refuse = (why: string): never => {
    const hint = 'Give minute, hour, day, month and weekday in one pair of quotes, as in "0 2 * * *"';
    throw new SwarmError('input', { message: `"${text}" is not a cron schedule: ${why}`, hint });
  };
  if (!CLASSIC.test(expression)) refuse('it takes five fields of numbers, names, ranges and steps');
  let next: Date | null;
  try {
    next = new Cron(expression).nextRun();
  } catch (error) {
    return refuse(messageOf(error).replace(/^CronPattern: |\.$/g, ''));
  }
  return { expression, next: next ?? refuse('that day never comes') };
}
