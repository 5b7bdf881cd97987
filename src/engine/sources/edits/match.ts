/** `text` takes the place of what lies from `start` up to `end`. */
export interface Match {
  start: number;
  end: number;
  text: string;
}

/** Overlapping ones too: "aa" is in "aaa" twice, so it does not say which place is meant. */
export function* occurrences(text: string, part: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}
