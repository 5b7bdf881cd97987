/** OpenSSH's rule for a list with `*`, `?` and `!`: one pattern fits, and no negated one does. */
export function matchesPatterns(name: string, patterns: string[]): boolean {
  const fitting = patterns.filter((pattern) => fits(name, pattern.replace(/^!/, '')));
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}

/** Only the last `*` is ever tried anew. A regular expression would try them all, without end. */
function fits(name: string, pattern: string): boolean {
  if (!/[*?]/.test(pattern)) return name === pattern;
  let [inName, inPattern] = [0, 0];
  let star: { end: number; next: number } | undefined;
  while (inName < name.length) {
    const wanted = pattern[inPattern++];
    if (wanted === '*') star = { end: inName, next: inPattern };
    else if (wanted === '?' || wanted === name[inName]) inName++;
    else if (star) [inName, inPattern] = [++star.end, star.next];
    else return false;
  }
  return /^\**$/.test(pattern.slice(inPattern));
}
