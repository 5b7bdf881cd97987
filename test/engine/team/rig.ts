import { expect, onTestFinished } from 'vitest';

/** A user's conversation as a server sees it: made by `create`, and read through `stream`. */
export async function chatOf({ conversations }, id = undefined, after = 0) {
  id ??= await conversations.create();
  const chat = { id, events: [], position: after };
  let read = 0;
  const leave = await conversations.stream(id, after, (event, position) => {
    chat.events.push(event);
    chat.position = position;
  });
  onTestFinished(leave);

  /** The next event of this type that `next` has not gone past. */
  async function next(type) {
    const find = () => chat.events.findIndex((each, index) => index >= read && each.type === type);
    await expect.poll(find, { interval: 5, message: type }).not.toBe(-1);
    read = find() + 1;
    return chat.events[read - 1];
  }
  const all = (type) => chat.events.filter((event) => event.type === type);
  const send = (text, options) => conversations.send(id, text, { deliberate: true, ...options });
  return Object.assign(chat, {
    leave,
    next,
    all,
    send,
    text: () =>
      all('text')
        .map(({ text }) => text)
        .join(''),
    approve: (approval, edited) =>
      conversations.answer(id, approval.seq, { approved: true }, edited),
    turn: (text = 'go', options) => send(text, options).then(() => next('done')),
  });
}

export const declared = (model) => model.requests.at(-1).tools.map((tool) => tool.function.name);
