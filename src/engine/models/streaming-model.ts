// What all wire formats do alike: stream a reply, name its faults, and mend what a model refuses.
import type { Problem } from '../conversation/messages.ts';
import { knownWindow, lookUpWindow } from './context-window.ts';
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
import { ABOUT_REASONING, BAD_SIGNATURE } from './wordings.ts';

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
    const maxOutputTokens = limit < Infinity ? Math.min(limit, request.room ?? limit) : undefined;
    const sending = { ...request, maxOutputTokens, unsigned: false };
    const reply = await this.#untilTaken(sending, this.#ways);
    return { ...reply, warning: this.#reasoningRefused() };
  }

  async #untilTaken(sending: Sending, ways: Ways): Promise<ModelReply> {
    const draft = new Draft(sending.onDelta);
    try {
      const reply = await this.#attempt({ ...sending, reasoning: ways[0] }, draft);
      // Only now is it sure that the ways before were what the model refused.
      this.#ways = ways;
      return reply;
    } catch (error) {
      const shown = draft.written.text + draft.written.reasoning > 0;
      if (shown || !(error instanceof ModelError)) throw error;
      const { code, detail: refusal = '' } = error.problem;
      if (code !== 'bad-request') throw error;
      if (this.relent?.(refusal)) return this.#untilTaken(sending, ways);
      if (!sending.unsigned && BAD_SIGNATURE.test(refusal)) {
        return this.#untilTaken({ ...sending, unsigned: true }, ways);
      }
      if (ways.length === 0 || !ABOUT_REASONING.test(refusal)) throw error;
      return this.#untilTaken(sending, ways.slice(1));
    }
  }

  async #attempt(sending: Sending, draft: Draft): Promise<ModelReply> {
    const { signal } = sending;
    const reader = this.reader(draft);
    let begun = false;
    try {
      const { data, response } = await this.open(sending);
      // Only now has a local server loaded the model, and so settled its window.
      if (!this.#answered && !this.spec.contextTokens) void lookUpWindow(this.spec);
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
