/**
 * Spells out characters that could hide or reorder what the user is asked to approve: controls
 * other than newline and tab, bidirectional marks and zero-width characters.
 */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return `<U+${code}>`;
  });
}
