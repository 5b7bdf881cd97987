import { parseArgs } from 'node:util';
import { toCsv, toJsonLines, toText } from '../engine/audit/export.ts';
import type { RiskLevel } from '../engine/conversation/events.ts';
import { LEVELS } from '../engine/safety/levels.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';

const OPTIONS = {
  level: { type: 'string' },
  since: { type: 'string' },
  conversation: { type: 'string' },
  all: { type: 'boolean' },
  json: { type: 'boolean' },
  csv: { type: 'boolean' },
} as const;

function toLevel(text = 'safe'): RiskLevel {
  const level = LEVELS.find((each) => each === text.toLowerCase());
  if (!level) throw new UsageError(`--level must be one of ${LEVELS.join(', ')}.`);
  return level;
}

function toTime(text: string): number {
  // Without a time of day, JavaScript would take the date for one in UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length === 10 ? `${text}T00:00` : text)
    : NaN;
  if (Number.isNaN(time)) {
    throw new UsageError('--since must be like 2027-01-31 or 2027-01-31T09:00.');
  }
  return time;
}

export async function audit(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const { all, conversation, since, json, csv } = values;
  if (json && csv) throw new UsageError('Give --json or --csv, not both.');
  const filter = {
    all,
    conversation,
    level: toLevel(values.level),
    since: since === undefined ? undefined : toTime(since),
    text: positionals.join(' '),
  };
  return withBelay({}, async ({ conversations }) => {
    if (conversation && !(await conversations.get(conversation))) {
      throw new UsageError(`There is no conversation ${conversation}.`);
    }
    const format = (json && toJsonLines) || (csv && toCsv) || toText;
    process.stdout.write(format(await conversations.audit(filter)));
    return EXIT.finished;
  });
}
