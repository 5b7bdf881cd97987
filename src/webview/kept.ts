import { useState } from 'preact/hooks';

const values = new Map<string, unknown>();

/** Like `useState`, but the value is still there when its row has scrolled out and back. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useState({});
  function keep(value: Value): void {
    values.set(key, value);
    redraw({});
  }
  return [values.has(key) ? (values.get(key) as Value) : initial, keep];
}

export function forgetKept(): void {
  values.clear();
}
