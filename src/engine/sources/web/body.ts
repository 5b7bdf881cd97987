/** All of a body, which is refused as soon as it is past the limit. */
export async function bytesOf(
  body: AsyncIterable<Uint8Array> | null,
  maxMb: number,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxMb * 2 ** 20) throw new Error(`The reply is larger than ${maxMb} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
