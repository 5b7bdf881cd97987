// A scripted model that also answers requests for a summary, whenever they come.
import { SYSTEM } from '../../src/engine/compaction/summary.ts';

export const asksForSummary = ({ messages }) => messages[0].content === SYSTEM;

/** `summary` is a reply, or a function from the request to one. */
export function scriptLongTask(model, replies, summary = { text: 'Some files were read.' }) {
  const left = replies.values();
  function answer(request) {
    model.script(answer);
    const reply = asksForSummary(request) ? summary : left.next().value;
    return typeof reply === 'function' ? reply(request) : reply;
  }
  model.clear();
  model.script(answer);
}
