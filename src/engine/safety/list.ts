/** The rules write their lists as words with spaces between, to be read at a glance. */
export function list(words: string): string[] {
  return words.match(/\S+/g) ?? [];
}
