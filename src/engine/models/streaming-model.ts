// What all wire formats do alike: stream a reply, name its faults, and mend what a model refuses.
import type { Problem } from '../conversation/messages.ts';
import { knownWindow, learnWindow } from './context-window.ts';
import { Draft, type Reader } from './draft.ts';
import { explain, fault } from './faults.ts';
import {
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type ModelSpec,
} from './model.ts';
import { reasoningWays, type Ways } from './reasoning.ts';
import { AFRESH } from './wire.ts';

const BAD_SIGNATURE =
  /signature|encrypted.content|blocks.* cannot be modified|cannot contain .thinking/i;
const ABOUT_REASONING = /reasoning|think|effort/i;

/** A request, with what the spec and the model's refusals add to it. */
export interface Sending extends ModelRequest {
  /** Fields for the body. */
  reasoning?: object;
  /** The service has refused the signed reasoning of earlier replies. */
  unsigned: boolean;
}

export interface Opened<Event> {
  data: AsyncIterable<Event>;
  response: Response;
}

export abstract class StreamingModel<Event> implements Model {
  readonly name: string;
  protected readonly spec: ModelSpec;
  /** Those that the model has not refused. */
  #ways: Ways;
  #answered = false;

  constructor(spec: ModelSpec) {
    this.name = spec.model;
    this.spec = spec;
    this.#ways = reasoningWays(spec);
  }

  get contextTokens(): number | undefined {
    return this.spec.contextTokens ?? knownWindow(this.spec);
  }

  protected abstract open(sending: Sending): Promise<Opened<Event>>;

  protected abstract reader(draft: Draft): Reader<Event>;

  /** A format's chance to learn from a refusal. True if its next request will differ. */
  protected relent?(refusal: string): boolean;

  async complete(request: ModelRequest): Promise<ModelReply> {
    const limit = Math.min(
      request.maxOutputTokens ?? Infinity,
      this.spec.maxOutputTokens ?? Infinity,
    );
    const maxOutputTokens = limit < Infinity ? limit : undefined;
    const reply = await this.#untilTaken({ ...request, maxOutputTokens, unsigned: false });
    return { ...reply, warning: this.#reasoningRefused() };
  }

  async #untilTaken(sending: Sending): Promise<ModelReply> {
    const ways = this.#ways;
    const draft = new Draft(sending.onDelta);
    try {
      return await this.#attempt({ ...sending, reasoning: ways[0] }, draft);
    } catch (error) {
      const shown = draft.written.text + draft.written.reasoning > 0;
      if (shown || !(error instanceof ModelError)) throw error;
      const { code, detail: refusal = '' } = error.problem;
      if (code !== 'bad-request') throw error;
      if (this.relent?.(refusal)) return this.#untilTaken(sending);
      if (!sending.unsigned && BAD_SIGNATURE.test(refusal)) {
        return this.#untilTaken({ ...sending, unsigned: true });
      }
      if (ways.length === 0 || !ABOUT_REASONING.test(refusal)) throw error;
      this.#ways = ways.slice(1);
      return this.#untilTaken(sending);
    }
  }

  async #attempt(sending: Sending, draft: Draft): Promise<ModelReply> {
    const { signal } = sending;
    const reader = this.reader(draft);
    let begun = false;
    try {
      const { data, response } = await this.open(sending);
      // Only now has a local server loaded the model, and so settled its window.
      if (!this.#answered && !this.spec.contextTokens) void learnWindow(this.spec);
      this.#answered = true;
      const type = response.headers.get('content-type') ?? '';
      // Some gateways mislabel their streams, so a first event counts too.
      begun = type.includes('event-stream');
      for await (const event of data) {
        begun = true;
        reader.add(event);
        if (draft.overlong) break;
      }
      if (!begun) throw fault('not-an-api', this.spec, { detail: type });
    } catch (error) {
      if (!signal?.aborted) throw explain(error, this.spec, begun);
    }
    // The SDKs end an aborted stream as if it were whole.
    signal?.throwIfAborted();
    const echo = reader.end();
    return { ...draft.finish(this.spec), echo: sending.unsigned ? { ...echo, ...AFRESH } : echo };
  }

  #reasoningRefused(): Problem | undefined {
    if (!this.spec.reasoning || this.#ways.length > 0) return undefined;
    return { code: 'reasoning-refused', args: { model: this.name } };
  }
}
