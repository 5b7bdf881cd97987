/** Lengths in characters after which a section ends at the next gap, and at the next line. */
const ENOUGH = 1500;
const TOO_LONG = 4000;

/**
 * Cuts long code into sections that are highlighted apart, so that a new line costs one section
 * and not the whole. It prefers the gap between two top-level definitions, where no string or
 * comment is likely to be open.
 */
export function sections(code: string): string[] {
  const result: string[] = [];
  let start = 0;
  for (let end = code.indexOf('\n') + 1; end > 0; end = code.indexOf('\n', end) + 1) {
    const atGap = code[end - 2] === '\n' && /\S/.test(code.charAt(end));
    if (end - start < (atGap ? ENOUGH : TOO_LONG)) continue;
    result.push(code.slice(start, end));
    start = end;
  }
  return [...result, code.slice(start)];
}
