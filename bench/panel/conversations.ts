// Finding, opening, copying and exporting conversations.
import { addConversation, endOf, storeConversation, withStore } from '../editor/stored.ts';

async function opened(window, conversation) {
  const title = `Conversation ${crypto.randomUUID().slice(0, 8)}`;
  await addConversation(window.vscode, { title, ...conversation });
  return { title, ms: await window.reopen(title, endOf(title)) };
}

export const history = {
  usual: 200,
  unit: 'conversations',
  prepare: ({ vscode }, count) =>
    withStore(vscode, async (store) => {
      for (let n = 0; n < count; n++) {
        const title = `Incident ${count}x${n}`;
        await storeConversation(store, vscode.workspace, { title, messages: 10 });
      }
    }),
  async time(window, count) {
    const { vscode, watch } = window;
    const list = await watch.click(window.titleButton('History'), { panel: '.entry' });
    await vscode.panel.getByRole('searchbox').fill(`${count}x12`);
    await vscode.panel.locator('.history [role=status]', { hasText: 'found' }).waitFor();
    const found = { panel: 'li:first-child .entry mark', text: `${count}x123` };
    return {
      'from History to the list': list,
      'from a letter to what it finds': await watch.press('3', found),
    };
  },
};

export const switching = {
  usual: 10,
  unit: 'KB in each answer',
  async time(window, kilobytes) {
    const { ms } = await opened(window, { messages: 6, answerBytes: kilobytes * 1000 });
    return {
      'from a click in the history to its end': ms,
      'from New Conversation to the empty panel': await window.watch.click(
        window.titleButton('New Conversation'),
        { panel: '.welcome' },
      ),
    };
  },
};

export const copies = {
  usual: 100,
  unit: 'messages',
  async time(window, messages) {
    const { vscode, watch, model } = window;
    const { title } = await opened(window, { messages });
    model.script({ text: 'Once more.' });
    const retry = await watch.click(window.button('Retry'), endOf('Once more.'));
    await window.button('Retry').waitFor();
    const fork = await watch.click(window.button('Fork from here'), {
      workbench: '.notifications-toasts',
      text: title,
    });
    await vscode.command('Notifications: Clear All Notifications');
    await vscode.command('Belay: Export Conversation as Markdown');
    const exported = await watch.click(vscode.quickInput.getByRole('button', { name: 'OK' }), {
      workbench: '.editor-instance .view-line',
      text: title.split(' ')[1],
    });
    return {
      'from Retry to the new answer': retry,
      'from Fork to the fork': fork,
      'from OK to the export in an editor': exported,
    };
  },
};
