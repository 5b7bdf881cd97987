import type { Rating } from '../conversation/events.ts';

/** URL parsers also take `http:host`, with no slashes. */
const ADDRESS = /:\/\/|\bhttps?:\S/i;

export function holdsAddress(text: string): boolean {
  return ADDRESS.test(text);
}

/** To read from an address of the model's choice is to send that address whatever it holds. */
export function readsAnywhere(source: string): Rating {
  return { level: 'medium', reason: { code: 'reads-anywhere', args: { source } } };
}
