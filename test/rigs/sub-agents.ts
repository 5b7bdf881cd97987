// Sub-agents ask the model in no fixed order, so each has a script of its own.
export const delegate = (task) => ['call_tool', { name: 'delegate', arguments: { task } }];

function taskIn({ messages }) {
  const { content } = messages.find(({ role }) => role === 'user');
  return /Task: (.*)/.exec(content)?.[1] ?? 'parent';
}

/** `scripts` has the replies for each task, and those of the `parent`. */
export function scriptEach(model, scripts) {
  const next = (request) => scripts[taskIn(request)].shift();
  model.script(...Object.values(scripts).flatMap((replies) => replies.map(() => next)));
}

export const requestsOf = (model, task) => model.requests.filter((each) => taskIn(each) === task);

/** What the calls of this task have told its model. */
export function toldTo(model, task) {
  const { messages } = requestsOf(model, task).at(-1);
  return messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
}
