// A conversation's frames as server-sent events.
import type { Event } from '../engine/conversation/events.ts';
import type { Viewer } from './service.ts';
import { framesOf } from './view/frames.ts';

/** Past this, a slow reader's events are left in the store until it has caught up. */
const BUFFER_BYTES = 256 * 1024;
const HEARTBEAT = ': \n\n';

const HEADERS = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-store, no-transform',
  // Else nginx holds the events back.
  'X-Accel-Buffering': 'no',
};

export interface StreamParts extends Viewer {
  id: string;
  /** The id of a frame, or the `seq` of an event. */
  after: string;
  /** It starts with the next message of the user, and ends with that turn. */
  oneTurn?: boolean;
  /** Ends it. */
  signal: AbortSignal;
}

/**
 * A frame's id is its event's position. Of an event with several frames, only the last has that:
 * `11+2` is the second frame of the event after 11.
 */
function frameId(event: Event, position: string, index: number, count: number): string {
  return index === count - 1 ? position : `${event.seq - 1}+${index + 1}`;
}

export class EventStream {
  readonly #parts: StreamParts;
  readonly #body: ReadableStream<Uint8Array>;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #position: string;
  /** Frames of the next event that the client has already. */
  #skipped: number;
  #awaitsMessage: boolean;
  #state: 'paused' | 'flowing' | 'ended' = 'paused';
  #leave?: () => void;
  #heartbeat?: NodeJS.Timeout;

  constructor(parts: StreamParts) {
    const [, position, skipped = 0] = /^(\d+)\+(\d+)$/.exec(parts.after) ?? [];
    this.#parts = parts;
    this.#position = position ?? parts.after;
    this.#skipped = Number(skipped);
    this.#awaitsMessage = parts.oneTurn === true;
    this.#body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => void (this.#controller = controller),
        pull: () => this.#goOnIfDrained(),
        cancel: () => this.#stop(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: BUFFER_BYTES }),
    );
  }

  /** Rejects if the position is wrong, before anything is sent. */
  async open(): Promise<Response> {
    const { signal, heartbeatMs } = this.#parts;
    await this.#follow();
    this.#write(HEARTBEAT);
    this.#heartbeat = setInterval(() => this.#beat().catch(() => this.#end()), heartbeatMs);
    if (signal.aborted) this.#end();
    signal.addEventListener('abort', () => this.#end());
    return new Response(this.#body, { headers: HEADERS });
  }

  async #follow(): Promise<void> {
    const { conversations, id } = this.#parts;
    this.#state = 'flowing';
    const listener = (event: Event, position: string): void => {
      if (this.#state === 'flowing') this.#pass(event, position);
    };
    this.#leave = await conversations.stream(id, this.#position, listener, { takesUp: true });
    if (this.#state !== 'flowing') this.#leave();
  }

  #pass(event: Event, position: string): void {
    this.#position = position;
    this.#awaitsMessage &&= event.type !== 'user';
    if (this.#awaitsMessage) return;
    const frames = framesOf(event, this.#parts.hide);
    const blocks = frames.map(({ event: kind, data }, index) => {
      const id = frameId(event, position, index, frames.length);
      return `id: ${id}\nevent: ${kind}\ndata: ${JSON.stringify(data)}\n\n`;
    });
    this.#write(blocks.slice(this.#skipped).join(''));
    this.#skipped = 0;
    if (this.#parts.oneTurn && event.type === 'done') return this.#end();
    if (Number(this.#controller.desiredSize) > 0) return;
    this.#state = 'paused';
    this.#leave?.();
  }

  async #goOnIfDrained(): Promise<void> {
    const isDrained = this.#controller.desiredSize === BUFFER_BYTES;
    if (this.#leave && this.#state === 'paused' && isDrained) {
      await this.#follow().catch(() => this.#end());
    }
  }

  /** Nothing else tells of a conversation that has been deleted. */
  async #beat(): Promise<void> {
    if (this.#state === 'flowing') this.#write(HEARTBEAT);
    if (!(await this.#parts.conversations.get(this.#parts.id))) this.#end();
  }

  #write(text: string): void {
    if (text) this.#controller.enqueue(Buffer.from(text));
  }

  #end(): void {
    if (this.#state !== 'ended') this.#controller.close();
    this.#stop();
  }

  #stop(): void {
    this.#state = 'ended';
    this.#leave?.();
    clearInterval(this.#heartbeat);
  }
}
