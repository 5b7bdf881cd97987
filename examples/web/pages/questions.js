// Approvals and forms. `answer` posts the body that it is given.
import { button, element, exact } from './dom.js';

function proposalText(proposal) {
  const { command, cwd, hosts, host, path, paths, patch, request, url } = proposal;
  const place = hosts?.join(', ') ?? host ?? (cwd && `the server, in ${cwd}`);
  const parts = [place && `On ${place}:`, command, path, paths, patch, request, url];
  return [...parts, proposal.arguments].filter(Boolean).join('\n');
}

export function approvalOf({ level, reason, proposal, confirm }, answer) {
  const reject = button('Reject', () => answer({ approved: false }));
  const approve = button(
    'Approve',
    confirm ? askAgain : () => answer({ approved: true }),
    'primary',
  );
  const buttons = element('div', { className: 'buttons' }, approve, reject);

  // The second yes is elsewhere than the first, so that a double click is not both.
  function askAgain() {
    approve.disabled = true;
    buttons.append(
      button(
        'Yes, this cannot be undone',
        () => answer({ approved: true, confirmed: true }),
        'danger',
      ),
    );
  }
  const why = element('p', {}, element('b', { className: level }, `${level} risk`), ` ${reason}`);
  return element('div', { className: 'question' }, why, exact(proposalText(proposal)), buttons);
}

/** Returns a control, and the function that reads it. What no other control holds is typed as JSON. */
function controlOf({ type, enum: options, default: initial, examples }, required) {
  if (options) {
    const items = options.map((option) => new Option(option, option, false, option === initial));
    const select = element('select', { required }, new Option(''), ...items);
    return [select, () => options[select.selectedIndex - 1]];
  }
  if (type === 'boolean') {
    const box = element('input', { type: 'checkbox', checked: initial === true });
    return [box, () => box.checked];
  }
  const isText = type === undefined || type === 'string';
  const input = element('input', {
    required,
    type: type === 'number' || type === 'integer' ? 'number' : 'text',
    step: 'any',
    placeholder: examples?.join(', ') ?? '',
    value: (isText ? initial : JSON.stringify(initial)) ?? '',
  });
  const parse = isText ? String : input.type === 'number' ? Number : JSON.parse;
  return [input, () => (input.value === '' ? undefined : parse(input.value))];
}

export function formOf({ message, source, schema }, answer) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const [control, read] = controlOf(property, schema.required?.includes(name) ?? false);
    return { name, read, label: element('label', {}, property.title ?? name, control) };
  });
  function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(fields.map(({ name, read }) => [name, read()]));
    answer({ approved: true, values });
  }
  const buttons = element(
    'div',
    { className: 'buttons' },
    element('button', { className: 'primary' }, 'Submit'),
    button('Decline', () => answer({ approved: false })),
  );
  const question = element('p', {}, source && `${source} asks: `, message);
  const labels = fields.map(({ label }) => label);
  return element('form', { className: 'question', onsubmit }, question, ...labels, buttons);
}
