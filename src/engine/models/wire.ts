// What it takes, in any format, to send a history that other models may have written.
import { hash } from 'node:crypto';
import type { ToolCall } from '../conversation/events.ts';
import type { ModelMessage } from '../conversation/request.ts';
import type { Image } from '../conversation/user-message.ts';
import { isObject } from '../is-object.ts';

/** In an echo: this reply was asked for without the signed reasoning before it, which stays out. */
export const AFRESH = { afresh: true };

export interface Standing {
  /** The message is, or answers, a reply of the model that is now asked. */
  own: boolean;
  /** Its signed reasoning is to be sent. */
  signed: boolean;
  /** The request before it is as it was, which Claude's signatures demand. */
  inPlace: boolean;
}

/** Puts a history into a wire format. A message is converted once, however long the task. */
export class WireHistory<Wire> {
  readonly #model: string;
  readonly #convert: (message: ModelMessage, standing: Standing) => Wire;
  readonly #converted = new WeakMap<ModelMessage, Standing & { wire: Wire }>();

  constructor(model: string, convert: (message: ModelMessage, standing: Standing) => Wire) {
    this.#model = model;
    this.#convert = convert;
  }

  of({ messages, unsigned }: { messages: readonly ModelMessage[]; unsigned: boolean }): Wire[] {
    const afresh = messages.findLastIndex((each) => 'echo' in each && each.echo?.afresh);
    const moved = messages.findLastIndex((each) => 'moved' in each && each.moved);
    let own = false;
    return messages.map((message, index) => {
      if (message.role === 'assistant') own = message.model === this.#model;
      const signed = own && !unsigned && index >= afresh;
      return this.#wireOf(message, { own, signed, inPlace: index > moved });
    });
  }

  #wireOf(message: ModelMessage, standing: Standing): Wire {
    const known = this.#converted.get(message);
    if (known?.signed === standing.signed && known.inPlace === standing.inPlace) return known.wire;
    const wire = this.#convert(message, standing);
    this.#converted.set(message, { ...standing, wire });
    return wire;
  }
}

/** Most servers refuse a blank text, and half of a surrogate pair, as cutting a text can leave. */
export function sendable(text: string): string {
  return /\S/.test(text) ? text.toWellFormed() : '(empty)';
}

export function dataUrl({ mimeType, base64 }: Image): string {
  return `data:${mimeType};base64,${base64}`;
}

/** Services differ in the characters and the length that they allow an id. */
export function portableId(id: string, maxLength = 64): string {
  const fits = id.length <= maxLength && /^[\w-]+$/.test(id);
  return fits ? id : `call_${hash('sha256', id).slice(0, 24)}`;
}

export function isJsonObject(json: string): boolean {
  try {
    return isObject(JSON.parse(json));
  } catch {
    return false;
  }
}

/** Servers refuse a history that holds a malformed call, though their own model made it. */
export function wellFormed(call: ToolCall): { name: string; arguments: string } {
  return {
    name: /^[A-Za-z_][\w-]{0,63}$/.test(call.name) ? call.name : 'unknown_tool',
    arguments: isJsonObject(call.arguments) ? call.arguments.toWellFormed() : '{}',
  };
}
