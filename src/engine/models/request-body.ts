// A request repeats the one before it, and adds a little. Only that little is serialised.

/** Each with a comma in front. */
const serialised = new WeakMap<object, Buffer>();

function bytesOf(item: object): Buffer {
  const bytes = serialised.get(item) ?? Buffer.from(`,${JSON.stringify(item)}`);
  serialised.set(item, bytes);
  return bytes;
}

/** `body` as JSON. An item of its list `key` must never change once it has been sent. */
export function requestBody<Key extends string>(
  body: Record<Key, object[]> & { model?: string },
  key: Key,
): Buffer {
  const { [key]: list, ...fields } = body;
  const opening = `${JSON.stringify(fields).slice(0, -1)},"${key}":[`;
  const items = list.map((item, index) =>
    index === 0 ? bytesOf(item).subarray(1) : bytesOf(item),
  );
  return Buffer.concat([Buffer.from(opening), ...items, Buffer.from(']}')]);
}
