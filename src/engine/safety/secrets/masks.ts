export const MASKS = /\[secret:[0-9a-f]{8}\]/g;
export const MASK_LENGTH = '[secret:12345678]'.length;

export function holdsMask(text: string): boolean {
  return text.search(MASKS) >= 0;
}
