// Builds a long regular expression from short ones. The flags of the parts do not count.

/** Matches where any of the parts does, and tries them in order. */
export function anyOf(parts: RegExp[], flags = ''): RegExp {
  return new RegExp(parts.map(({ source }) => source).join('|'), flags);
}

/** Matches the parts one after another. */
export function inSequence(parts: RegExp[], flags = ''): RegExp {
  return new RegExp(parts.map(({ source }) => `(?:${source})`).join(''), flags);
}
