// Turns a conversation's events into rows.
import { button, element, exact } from './dom.js';
import { approvalOf, formOf } from './questions.js';

const ENDINGS = {
  stopped: 'Cancelled.',
  interrupted: 'The turn was interrupted.',
  failed: 'The turn failed.',
};

export class Transcript {
  #rows;
  #actions;
  #calls = new Map();
  /** Text and reasoning that may yet turn out void. */
  #unclosed = [];
  #continue;

  /** `actions` has `answer(approval, body)`, `output(handle)` and `goOn()`. */
  constructor(rows, actions) {
    this.#rows = rows;
    this.#actions = actions;
  }

  add({ event, data }) {
    this.#continue?.remove();
    switch (event) {
      case 'user':
        return this.#row('user', data.text);
      case 'text':
      case 'reasoning':
        return this.#stream(event, data.text);
      case 'status':
        return this.#onStatus(data);
      case 'tool_call':
        return this.#onCall(data);
      case 'tool_update':
        return this.#onUpdate(data);
      case 'approval':
        return this.#ask(data, approvalOf);
      case 'form':
        return this.#ask(data, formOf);
      case 'error':
        return this.#row('problem', data.message);
      case 'done':
        return this.#onDone(data);
    }
  }

  #row(className, ...children) {
    return this.#rows.appendChild(element('div', { className }, ...children));
  }

  #stream(kind, text) {
    if (this.#unclosed.at(-1)?.className !== kind) this.#unclosed.push(this.#row(kind));
    this.#unclosed.at(-1).append(text);
  }

  #onStatus(status) {
    if (status.void) for (const row of this.#unclosed) row.remove();
    if (status.void || status.state === 'replied') this.#unclosed = [];
    if (status.problem) this.#row('note', status.problem.message);
  }

  #onCall({ call, name, arguments: given }) {
    const state = element('span', { className: 'state' }, 'waiting');
    const output = element('pre');
    const summary = element('summary', {}, element('code', {}, name), state);
    const details = element('details', {}, summary, exact(given), output);
    const question = element('div');
    this.#row('call', details, question);
    this.#calls.set(call, { state, output, details, question });
  }

  #onUpdate({ call, state, output, host, result, handle }) {
    const card = this.#calls.get(call);
    if (!card) return;
    card.state.textContent = card.state.dataset.state = state;
    // A call may go on printing while its form waits.
    if (output === undefined && !host) card.question.replaceChildren();
    if (output) card.output.append(output);
    if (result === undefined) return;
    card.output.textContent = result;
    const showAll = async () => (card.output.textContent = await this.#actions.output(handle));
    if (handle) card.details.append(button('Show all', showAll));
  }

  #ask(data, render) {
    const question = render(data, (body) => this.#actions.answer(data.approval, body));
    this.#calls.get(data.call)?.question.replaceChildren(question);
  }

  #onDone({ reason }) {
    this.#unclosed = [];
    if (reason === 'finished') return;
    this.#continue = button('Continue', this.#actions.goOn);
    this.#row('note', ENDINGS[reason] ?? `It stopped short: ${reason}.`, ' ', this.#continue);
  }
}
