// A line ends in CRLF, LF or CR, as in VS Code. The model sees and sends only LF.

export function toLf(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** Each line keeps its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/** A CR that ends one piece and an LF that starts the next stay two line endings. */
export function joinPieces(pieces: string[]): string {
  const filled = pieces.filter((piece) => piece !== '');
  const fuses = (piece: string, index: number): boolean =>
    piece.startsWith('\n') && Boolean(filled[index - 1]?.endsWith('\r'));
  return filled.map((piece, index) => (fuses(piece, index) ? '\r' + piece : piece)).join('');
}

/** Of a text with LF endings. */
export function countLines(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The offset `count` lines after `start`, in a text with LF endings. */
export function skipLines(text: string, start: number, count: number): number {
  if (count === Infinity) return text.length;
  let at = start;
  for (let line = 0; line < count && at < text.length; line++) {
    at = text.indexOf('\n', at) + 1 || text.length;
  }
  return at;
}

/** The most frequent of the values; the first of them in a tie. */
export function commonest<Value>(values: Iterable<Value>): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function clip(line: string, length = 300): string {
  return line.length > length ? `${line.slice(0, length).toWellFormed()}…` : line;
}
