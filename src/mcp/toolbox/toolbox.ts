import { errorText } from '../../engine/conversation/messages.ts';
import { unlessAborted } from '../../engine/waiting.ts';
import type { LoadedTool } from './file/load.ts';
import type { Tool } from './file/schema.ts';
import type { Arguments } from './parameters.ts';
import type { Outcome } from './rows.ts';
import type { Connection, Page } from './sources/kind.ts';
import { KINDS } from './sources/kinds.ts';
import { expand, hideValues } from './variables.ts';

const LONGEST_ERROR = 1000;
const DOUBT = 'Check whether it took effect before you try again.';

function pageOf(tool: Tool, args: Arguments): Page | undefined {
  if (!tool.paged) return undefined;
  const [page, size] = [Number(args.page), Number(args.size)];
  return { page, size, offset: (page - 1) * size };
}

function noteOn({ rows, stoppedBy, shortened, total }: Outcome, tool: Tool): string {
  const notes = [];
  if (stoppedBy) {
    const cap = stoppedBy === 'maxRows' ? `${rows.length} rows` : `${tool.maxBytes} bytes`;
    const rest = total === undefined || tool.paged ? 'The rest' : `${total - rows.length} more`;
    const advice = tool.paged ? 'Ask for a smaller size.' : 'Narrow the request.';
    notes.push(
      `These are the first ${rows.length} rows. ${rest} were left out: the limit is ${cap}.`,
    );
    notes.push(tool.writes ? 'The write itself is complete.' : advice);
  }
  if (shortened) notes.push(`Cut short to fit ${tool.maxBytes} bytes: ${shortened.join(', ')}.`);
  return notes.join(' ');
}

async function run(
  connection: Connection,
  tool: Tool,
  args: Arguments,
  signal: AbortSignal,
): Promise<Record<string, unknown>> {
  const page = pageOf(tool, args);
  const { fields, maxRows, maxBytes } = tool;
  const limits = { fields, maxRows: page?.size ?? maxRows, maxBytes };
  const outcome = await connection.run(tool, { args: { ...args, ...page }, page, limits, signal });
  const { rows, total, changed } = outcome;
  const note = noteOn(outcome, tool) || undefined;
  // The rows come last, so that a client that cuts the text short keeps the note.
  return { total, page: page?.page, size: page?.size, changed, note, rows };
}

/** Runs tools, and keeps a connection to each source that has been used. */
export class Toolbox {
  readonly #folder: string;
  readonly #connections = new Map<string, Promise<Connection>>();
  readonly #running = new Set<AbortController>();

  /** Paths in the file are relative to `folder`. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Throws a message that is fit for the model. */
  async call(
    loaded: LoadedTool,
    args: Arguments,
    cancel: AbortSignal,
  ): Promise<Record<string, unknown>> {
    cancel.throwIfAborted();
    const { tool, source } = loaded;
    const stop = new AbortController();
    const abort = (why: string): void => stop.abort(new Error(why));
    const onCancel = (): void => abort('The call was cancelled.');
    const late = `The call was stopped at its time limit of ${tool.timeout} s.`;
    const timer = setTimeout(abort, tool.timeout * 1000, late);
    cancel.addEventListener('abort', onCancel);
    this.#running.add(stop);
    let connection: Connection | undefined;
    try {
      connection = await unlessAborted(this.#connect(loaded), stop.signal);
      return await unlessAborted(run(connection, tool, args, stop.signal), stop.signal);
    } catch (error) {
      const cause = hideValues(errorText(error), source).slice(0, LONGEST_ERROR);
      // A write can fail after its effect: its reply may be lost, late or unreadable.
      throw new Error(tool.writes && connection ? `${cause}\n${DOUBT}` : cause);
    } finally {
      clearTimeout(timer);
      cancel.removeEventListener('abort', onCancel);
      this.#running.delete(stop);
    }
  }

  #connect({ tool: { source: name }, source }: LoadedTool): Promise<Connection> {
    let connection = this.#connections.get(name);
    if (!connection) {
      connection = KINDS[source.type].open(expand(name, source), this.#folder);
      this.#connections.set(name, connection);
      connection.catch(() => this.#connections.delete(name));
    }
    return connection;
  }

  async close(): Promise<void> {
    for (const call of this.#running) call.abort(new Error('The server is stopping.'));
    await Promise.allSettled(
      [...this.#connections.values()].map(async (each) => (await each).close?.()),
    );
  }
}
