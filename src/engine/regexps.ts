// Builds a long regular expression from short ones. The flags of the parts do not count.

/** Matches where any of the parts does, and tries them in order. */
export function anyOf(parts: RegExp[], flags = ''): RegExp {
  return new RegExp(parts.map(({ source }) => source).join('|'), flags);
}

/** Puts off the making of patterns that start-up does not need until their first use. */
export function onUse<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}

/** Matches the parts one after another. */
export function inSequence(parts: RegExp[], flags = ''): RegExp {
  return new RegExp(parts.map(({ source }) => `(?:${source})`).join(''), flags);
}

/** The source of a pattern that matches this very text. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
