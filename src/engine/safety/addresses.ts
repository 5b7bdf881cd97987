/** URL parsers also take `http:host`, with no slashes. */
const ADDRESS = /:\/\/|\bhttps?:\S/i;

export function holdsAddress(text: string): boolean {
  return ADDRESS.test(text);
}
