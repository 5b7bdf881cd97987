type Keystroke = Pick<KeyboardEvent, 'key' | 'keyCode' | 'isComposing'>;

/** What a key reports while an input method has it. Safari ends the composition before `keydown`. */
const INPUT_METHOD = 229;

/** False for the Enter or Escape that picks or drops an input method's candidate. */
export function pressed(event: Keystroke, key: 'Enter' | 'Escape'): boolean {
  return event.key === key && !event.isComposing && event.keyCode !== INPUT_METHOD;
}
