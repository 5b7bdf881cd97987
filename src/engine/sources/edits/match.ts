/** `text` takes the place of what lies from `start` up to `end`. */
export interface Match {
  start: number;
  end: number;
  text: string;
}

/** A step of 1 finds overlapping ones too: "aa" in "aaa" does not say which place is meant. */
export function* occurrences(text: string, part: string, step = 1): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + step)) yield at;
}
