const HIDING = new RegExp(
  [
    // Controls other than newline and tab, bidirectional marks, and line separators.
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u,
    // What is drawn as nothing, but for the selector that gives an emoji its colours.
    /(?!(?<=\p{Extended_Pictographic})\uFE0F)\p{Default_Ignorable_Code_Point}/u,
    // What looks like a space and is none to a shell, so that a `#` after it seems to start a comment.
    /(?![ \u3000])[\p{Zs}\u2800]/u,
    // The wide space is at home in Chinese, but not before a shell's words.
    /\u3000(?=[!-~])/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** Spells out characters that could hide or reorder what the user is asked to approve. */
export function visible(text: string): string {
  return text.replace(HIDING, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return `<U+${code}>`;
  });
}

/** For a name, whose line breaks could otherwise pass for further lines of an approval. */
export function visibleLine(text: string): string {
  return visible(text).replaceAll('\n', '⏎');
}
