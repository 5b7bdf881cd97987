export const MASKS = /\[secret:[0-9a-f]{8}\]/g;
export const MASK_LENGTH = '[secret:12345678]'.length;

/** The text may be JSON, which can spell any character as an escape. */
export function holdsMask(text: string): boolean {
  const plain = text.replace(/\\u00([2-7][\da-f])/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  );
  return plain.search(MASKS) >= 0;
}
