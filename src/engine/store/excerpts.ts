// The ends of UTF-8 text within a number of bytes, in whole lines where that costs half at most.
const NEWLINE = 10;

/** Of the bytes of one character, all but the first. */
function continues(byte = 0): boolean {
  return (byte & 0xc0) === 0x80;
}

export function headOf(bytes: Buffer, size: number): Buffer {
  if (bytes.length <= size) return bytes;
  let end = bytes.subarray(0, size).lastIndexOf(NEWLINE) + 1;
  if (end < size / 2) end = size;
  while (end > 0 && continues(bytes[end])) end--;
  return bytes.subarray(0, end);
}

export function tailOf(bytes: Buffer, size: number): Buffer {
  if (bytes.length <= size) return bytes;
  let start = bytes.indexOf(NEWLINE, bytes.length - size - 1) + 1;
  if (start === 0 || bytes.length - start < size / 2) start = bytes.length - size;
  return fromCharacter(bytes.subarray(start));
}

/** Drops the rest of a character that began before these bytes. */
export function fromCharacter(bytes: Buffer): Buffer {
  let start = 0;
  while (continues(bytes[start])) start++;
  return bytes.subarray(start);
}
