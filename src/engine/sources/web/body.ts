type Body = AsyncIterable<Uint8Array> | null;

/** The chunks of a body, which is refused as soon as it is past the limit. */
export async function* bounded(body: Body, maxMb: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxMb * 2 ** 20) throw new Error(`The reply is larger than ${maxMb} MB.`);
    yield chunk;
  }
}

export async function bytesOf(body: Body, maxMb: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bounded(body, maxMb)) chunks.push(chunk);
  return Buffer.concat(chunks);
}
