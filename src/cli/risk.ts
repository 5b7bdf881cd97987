import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import type { Ruling } from '../engine/conversation/events.ts';
import { describe } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';
import { EXIT, UsageError } from './exit.ts';
import { SAFETY_OPTIONS, withBelay } from './host.ts';

const OPTIONS = { ...SAFETY_OPTIONS, json: { type: 'boolean' } } as const;

type Judge = (command: string) => Promise<Ruling>;

function reasonOf({ rating, decision, rule }: Ruling): string {
  const allowed = decision === 'run' && rule ? ` Your rule "${rule}" allows it.` : '';
  return visible(describe(rating.reason) + allowed);
}

function toJson(ruling: Ruling): string {
  return JSON.stringify({
    level: ruling.rating.level,
    decision: ruling.decision,
    reason: reasonOf(ruling),
  });
}

function commandIn(line: string): string | undefined {
  try {
    const { command } = JSON.parse(line.trim()) as { command?: unknown };
    return typeof command === 'string' ? command : undefined;
  } catch {
    return undefined;
  }
}

/** A bad line gets a line of its own, so that the answers stay in step with the questions. */
async function judgeLines(judge: Judge): Promise<number> {
  let exit: number = EXIT.finished;
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++;
    if (!line.trim()) continue;
    const command = commandIn(line);
    if (command !== undefined) {
      console.log(toJson(await judge(command)));
      continue;
    }
    const error = `Line ${number} is not of the form {"command": "..."}.`;
    console.log(JSON.stringify({ error }));
    console.error(error);
    exit = EXIT.usage;
  }
  return exit;
}

export async function risk(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const command = positionals.join(' ');
  if (!command && !values.json) throw new UsageError('Give a command: belay risk "df -h"');

  return withBelay(values, async (belay) => {
    const judge = await belay.commandJudge();
    if (!command) return judgeLines(judge);
    const ruling = await judge(command);
    console.log(
      values.json
        ? toJson(ruling)
        : `${ruling.decision} (${ruling.rating.level}): ${reasonOf(ruling)}`,
    );
    return EXIT.finished;
  });
}
