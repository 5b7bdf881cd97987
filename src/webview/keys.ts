type Keystroke = Pick<KeyboardEvent, 'key' | 'keyCode' | 'isComposing'>;

type Key = 'Enter' | 'Escape' | 'Tab' | 'ArrowUp' | 'ArrowDown';

/** What a key reports while an input method has it. Safari ends composing before `keydown`. */
const INPUT_METHOD = 229;

/** False for a key that picks or drops an input method's candidate. */
export function pressed(event: Keystroke, key: Key): boolean {
  return event.key === key && !event.isComposing && event.keyCode !== INPUT_METHOD;
}
