/** OpenSSH's rule for a list with `*`, `?` and `!`: one pattern fits, and no negated one does. */
export function matchesPatterns(name: string, patterns: string[]): boolean {
  const fitting = patterns.filter((pattern) => fits(name, pattern.replace(/^!/, '')));
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}

function fits(name: string, pattern: string): boolean {
  if (!/[*?]/.test(pattern)) return name === pattern;
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`).test(name);
}
