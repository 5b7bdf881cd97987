import { call, follow } from './api.js';
import { element } from './dom.js';
import { Transcript } from './transcript.js';

const byId = (id) => document.getElementById(id);
const composer = byId('composer');
const currentId = () => location.hash.slice(1);
const pathOf = (id) => `/conversations/${encodeURIComponent(id)}`;
const say = (text) => (byId('status').textContent = text);
let shown = new AbortController();

function report(error) {
  if (error.status !== 401) return say(error.message);
  byId('why').textContent = sessionStorage.getItem('token') ? error.message : '';
  byId('sign-in').showModal();
}

async function showList(after) {
  const { conversations, next } = await call(
    'GET',
    `/conversations${after ? `?after=${after}` : ''}`,
  );
  const items = conversations.map(({ id, title }) => {
    const ariaCurrent = id === currentId() ? 'page' : null;
    return element('li', {}, element('a', { href: `#${id}`, ariaCurrent }, title || 'Untitled'));
  });
  byId('list')[after ? 'append' : 'replaceChildren'](...items);
  Object.assign(byId('more'), { hidden: !next, onclick: () => showList(next) });
}

/** Puts a page above what is shown. */
function showPage(path, { events, earlier }) {
  const rows = element('div');
  byId('log').prepend(rows);
  const transcript = new Transcript(rows, {
    answer: (approval, body) =>
      call('POST', `${path}/approvals/${approval}`, body).then(() => say('')),
    output: (handle) => call('GET', `${path}/outputs/${handle}`),
    goOn: () => call('POST', `${path}/continue`),
  });
  for (const event of events) transcript.add(event);
  const onclick = async () => showPage(path, await call('GET', `${path}?before=${earlier}`));
  Object.assign(byId('earlier'), { hidden: !earlier, onclick });
  return transcript;
}

async function showConversation() {
  shown.abort();
  const { signal } = (shown = new AbortController());
  say('');
  byId('log').replaceChildren();
  byId('cancel').hidden = byId('earlier').hidden = true;
  await showList();
  if (!currentId()) return;
  const path = pathOf(currentId());
  const page = await call('GET', path);
  if (signal.aborted) return;
  const transcript = showPage(path, page);
  byId('cancel').hidden = !page.running;
  await follow(path, page.lastEventId, signal, {
    onConnection: (isUp) => say(isUp ? '' : 'Reconnecting…'),
    onEvent(frame) {
      transcript.add(frame);
      byId('cancel').hidden = frame.event === 'done';
    },
  });
}

async function send(event) {
  event.preventDefault();
  const { text, hosts } = composer.elements;
  if (text.readOnly) return;
  text.readOnly = true;
  try {
    const id = currentId() || (await call('POST', '/conversations')).id;
    const picked = [...hosts.selectedOptions].map(({ value }) => value);
    location.hash = id;
    await call('POST', `${pathOf(id)}/messages`, { text: text.value, hosts: picked });
    text.value = '';
    await showList();
  } finally {
    text.readOnly = false;
  }
}

async function start() {
  const { user, role, hosts } = await call('GET', '/me');
  byId('user').textContent = `${user} · ${role}`;
  composer.elements.hosts.replaceChildren(...hosts.map((host) => new Option(host)));
  composer.elements.hosts.hidden = hosts.length === 0;
  await showConversation();
}

composer.onsubmit = send;
composer.elements.text.onkeydown = (event) => {
  // With an input method, Enter picks a candidate.
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
};
byId('cancel').onclick = () => call('POST', `${pathOf(currentId())}/cancel`);
byId('sign-in').onsubmit = ({ target }) => {
  sessionStorage.setItem('token', target.elements.token.value.trim());
  start();
};
addEventListener('hashchange', showConversation);
addEventListener('unhandledrejection', ({ reason }) => report(reason));
addEventListener('error', report);
start();
