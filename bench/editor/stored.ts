// Puts conversations and memories into the window's store, as another window would.
import { Store } from '../../src/engine/store/store.ts';
import { ANSWERS, many, sentence } from './texts.ts';

export async function withStore({ belayHome }, work) {
  const store = await Store.open(belayHome);
  await work(store).finally(() => store.close());
}

/** Its last answer ends with its title. */
export async function storeConversation(store, workspace, { title, messages, answerBytes = 1 }) {
  const turns = messages / 2;
  const answer = ANSWERS['prose and code'](answerBytes);
  const bodies = many(turns, (n) => [
    { type: 'user', text: sentence(n) },
    { type: 'round', model: 'scripted-model' },
    { type: 'text', text: n === turns - 1 ? answer + title : answer },
    { type: 'reply', calls: [], total: { input: 1, output: 1, cached: 0 } },
    { type: 'done', reason: 'finished' },
  ]).flat();
  const id = crypto.randomUUID();
  await store.create(id, workspace, title);
  const lease = await store.takeLease(id);
  const events = bodies.map((body, index) => ({ ...body, seq: index + 1, at: Date.now() }));
  await store.append(lease, events);
  await store.releaseLease(lease);
}

export function addConversation(vscode, conversation) {
  return withStore(vscode, (store) => storeConversation(store, vscode.workspace, conversation));
}

export const endOf = (title) => ({ panel: '.markdown > :last-child > p:last-child', text: title });
