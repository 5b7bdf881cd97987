import { join } from 'node:path';
import { styleText } from 'node:util';
import { realCall } from '../engine/conversation/calls.ts';
import type { Ending, Event, EventOf, ToolCall } from '../engine/conversation/events.ts';
import { describe, type Problem, remedyFor } from '../engine/conversation/messages.ts';
import { formatCost, type Usage } from '../engine/conversation/usage.ts';
import { visible } from '../engine/conversation/visible.ts';
import { NEXT_STEPS } from './exit.ts';
import { NestedLines } from './nested.ts';

const SUMMARY_CHARACTERS = 120;

const ENDINGS: Partial<Record<Ending['reason'], string>> = {
  stopped: 'Stopped.',
  'round-limit': 'The turn has used all its rounds.',
  budget: 'The conversation has used its budget.',
  'token-limit': 'The answer was cut off at the output limit.',
  declined:
    'A call needed approval or a sign-in, and there is no terminal to ask on. --allow PATTERN approves it beforehand.',
};

/** Keeps text from driving the terminal, but leaves emoji and scripts that need joiners whole. */
function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/\p{Cc}/gu, visible);
}

export function explain(problem: Problem): string {
  const remedy = remedyFor(problem);
  return [describe(problem), problem.detail, remedy && NEXT_STEPS[remedy]]
    .filter(Boolean)
    .join('\n');
}

/** The account of a halted change is never cut, however many hosts it names. */
function lastLine(message: string): string {
  const line = message.trimEnd().split('\n').at(-1) ?? '';
  return line.startsWith('[Halted. ') ? line : line.slice(0, 2 * SUMMARY_CHARACTERS);
}

/** Undefined where no cost is known. */
function costLine(total: Usage): string | undefined {
  if (total.cost === undefined) return undefined;
  const [input, cached, output] = [total.input, total.cached, total.output].map((count) =>
    count.toLocaleString('en'),
  );
  return `Cost so far: ${formatCost(total, 'en')}, for ${input} tokens sent (${cached} cached) and ${output} received.`;
}

/** `done` comes with the conversation's usage, where there is any. */
export type Printer = (event: Event & { total?: Usage }) => void;

export function jsonPrinter(conversation: string): Printer {
  let first = true;
  return (event) => {
    console.log(JSON.stringify(first ? { conversation, ...event } : event));
    first = false;
  };
}

/** The answer goes to standard output, and all else to standard error. */
export class TextPrinter {
  readonly #conversation: string;
  readonly #home: string;
  readonly #calls = new Map<string, ToolCall>();
  readonly #nested = new NestedLines();
  /** The calls that an outside agent has made by itself. */
  readonly #unchecked = new Set<string>();
  /** The stream whose last line has no end yet. */
  #unfinished?: NodeJS.WriteStream;

  constructor(conversation: string, home: string) {
    this.#conversation = conversation;
    this.#home = home;
  }

  readonly print: Printer = (event) => {
    switch (event.type) {
      case 'text':
        return this.#write(process.stdout, inert(event.text));
      case 'reasoning':
      case 'output':
        if (process.stderr.isTTY) this.#write(process.stderr, inert(event.text), 'dim');
        return;
      case 'reply':
        for (const call of event.calls) this.#calls.set(call.id, realCall(call));
        return this.#endLine();
      case 'nested': {
        const line = this.#nested.lineFor(event, this.#calls.get(event.call));
        return line === undefined ? undefined : this.#say(line, 'dim');
      }
      case 'unchecked':
        return void this.#unchecked.add(event.call);
      case 'rated':
        return void this.#unchecked.delete(event.call);
      case 'host':
        return this.#printHost(event);
      case 'result':
        return this.#printResult(event);
      case 'guidance':
        return this.#say(`Using the ${event.kind} ${event.name}. ${describe(event.why)}`, 'dim');
      case 'retry': {
        const wait = `Trying again in ${Math.ceil(event.waitMs / 1000)} s.`;
        return this.#say(`${describe(event.problem)} ${wait}`, 'yellow');
      }
      case 'compacting':
        return this.#say('Summing up the conversation to make room…', 'dim');
      case 'compaction':
        return this.#say(`Compacted from about ${event.before} to ${event.after} tokens.`, 'dim');
      case 'warning':
        return this.#say(explain(event.problem), 'yellow');
      case 'done': {
        this.#printEnding(event);
        const cost = event.reason !== 'interrupted' && event.total && costLine(event.total);
        return cost ? this.#say(cost, 'dim') : undefined;
      }
    }
  };

  /** On a terminal, with its output, which the user needs in order to say Continue. */
  #printHost({ host, state, exitCode, output, sameAs }: EventOf<'host'>): void {
    if (state === 'running') return;
    const notes = [state, exitCode && `exit code ${exitCode}`, sameAs && `same as ${sameAs}`];
    this.#say(`${host}: ${notes.filter(Boolean).join(', ')}`, 'dim');
    if (output && (process.stderr.isTTY || state === 'unreachable')) {
      this.#say(output.trimEnd().replace(/^/gm, '  '), 'dim');
    }
  }

  #printResult({ call: id, success, message, data, cachedAt }: EventOf<'result'>): void {
    if (data?.kind === 'plan') {
      const steps = data.steps.map(({ text, done }) => `[${done ? 'x' : ' '}] ${text}`);
      return this.#say(steps.join('\n'), 'dim');
    }
    const call = this.#calls.get(id);
    const summary =
      `${this.#unchecked.has(id) ? '(unchecked) ' : ''}${call?.name} ${call?.arguments}`
        .replace(/\s+/g, ' ')
        .slice(0, SUMMARY_CHARACTERS);
    this.#say(
      success
        ? `✓ ${summary}${cachedAt ? ' (cached)' : ''}`
        : `✗ ${summary}\n  ${lastLine(message)}`,
      'dim',
    );
    // A host has no editor and seldom a repository to get the old text back from.
    if (data?.kind === 'edit' && data.host && data.before) {
      const path = join(this.#home, 'attachments', this.#conversation, data.before);
      this.#say(`  The old text of ${data.label} is in ${path}`, 'dim');
    }
  }

  #printEnding(ending: Ending): void {
    if (ending.reason === 'failed') return this.#say(explain(ending.problem), 'red');
    if (ending.reason === 'finished' && ending.planned) {
      const command = `belay run --resume ${this.#conversation} --mode agent "Carry out the plan"`;
      return this.#say(`To carry it out: ${command}`, 'dim');
    }
    const text = ENDINGS[ending.reason];
    if (text) this.#say(`${text} To go on: belay run --resume ${this.#conversation}`, 'yellow');
  }

  #say(line: string, style: 'dim' | 'yellow' | 'red'): void {
    this.#endLine();
    this.#write(process.stderr, `${inert(line)}\n`, style);
  }

  #write(stream: NodeJS.WriteStream, text: string, style?: 'dim' | 'yellow' | 'red'): void {
    if (this.#unfinished !== stream) this.#endLine();
    stream.write(style && stream.isTTY ? styleText(style, text, { stream }) : text);
    this.#unfinished = text.endsWith('\n') ? undefined : stream;
  }

  #endLine(): void {
    this.#unfinished?.write('\n');
    this.#unfinished = undefined;
  }
}
