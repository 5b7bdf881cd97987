// The states of the panel, by the sheet that shows them. Each `look` adds a row to the sheet.
import { failure } from '../../test/rigs/scripted-model.ts';
import { pressByKeys } from './keyboard.ts';

const NEVER = new Promise(() => {});
const DONE = { text: 'Done.' };

const calling = (...calls) => ({ calls });
const run = (command, more) => ['run_command', { command, ...more }];
const ssh = (command, hosts) => ['ssh_execute', { command, hosts }];
const edit = (path, old, to) => ['edit_file', { path, edits: [{ old, new: to }] }];
const shop = (name) => ['call_tool', { name: `shop_${name}`, arguments: { state: 'open' } }];

const MARKDOWN = `## Why the total is wrong

The loop at \`src/cart.js:2\` adds each price **once**. 数量没有参与计算，所以总价偏低。

\`\`\`js
// Three pieces at 450 cost 1350.
export const total = (items) => sum(items, ({ price, quantity }) => price * quantity);
\`\`\`

| Item | Quantity | Expected | Actual |
|---|--:|--:|--:|
| Notebook | 3 | 1350 | 450 |

1. Multiply by the quantity.
2. Run [the tests](https://example.com/tests).

> Discounts are not affected.`;

const STEPS = ['Edit the two lists', 'Move the old notes into the archive folder', 'Run the tests'];
const FORM = {
  properties: {
    summary: { type: 'string', title: 'Summary', description: 'One line.', examples: ['Routine'] },
    window: { title: 'Window', oneOf: [{ const: 'w', title: 'Weekend' }] },
    ports: { type: 'array', title: 'Ports', items: { type: 'integer' } },
    teams: { type: 'array', title: 'Teams', items: { enum: ['Web', 'Billing', '运维'] } },
    extra: { type: 'object', title: 'Labels' },
    urgent: { type: 'boolean', title: 'Urgent' },
  },
  required: ['summary', 'window'],
};

async function pickHosts({ vscode, button }, name) {
  await button('Pick hosts').click();
  await vscode.enter('Pick Hosts', name);
  await button('Remove {0}', name).waitFor();
}

async function switchSafety({ vscode, find }, mode) {
  await vscode.command('Belay: Switch Safety');
  await vscode.pick(mode);
  await find('.safety').waitFor({ state: mode === 'balanced' ? 'detached' : 'visible' });
}

/** Waits for the next approval, and returns its card. */
async function asked({ find }, text) {
  await find('.approval', text).waitFor();
  return find('.approval', text);
}

function pasteImage({ box }) {
  return box.evaluate(async (field) => {
    const canvas = new OffscreenCanvas(120, 80);
    Object.assign(canvas.getContext('2d'), { fillStyle: 'teal' }).fillRect(0, 0, 120, 80);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'image.png'));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
  });
}

export const SHEETS = {
  async empty(stage, look) {
    await look({ height: 420 });
    for (const text of ['Why does nginx answer 504 after the deploy?', '服务为什么变慢了']) {
      await stage.say(text, { text: 'The connection pool is used up, so nginx waits in vain.' });
      await stage.button('Retry').waitFor();
      await stage.clear();
    }
    await look({ height: 480 });
  },

  async answer({ say, find }, look) {
    const reasoning = 'The test expects 1350, which is three times the price.';
    await say('Why is the total wrong?', { reasoning, text: MARKDOWN, hold: NEVER });
    await find('blockquote', 'affected').waitFor();
    await find('.row-reasoning button').click();
    await look({ height: 660 });
  },

  async calls(stage, look) {
    const { say, find, button } = stage;
    await say(
      'Look around',
      calling(
        ['read_file', { path: 'src/cart.js' }],
        ['search_files', { pattern: 'price' }],
        ['read_file', { path: 'src/a/long/way/down/missing.js' }],
        run('ls nowhere'),
        run('deploy --all'),
        shop('listOrders'),
      ),
      calling(shop('listOrders'), edit('billing/tax.js', '0.2', '0.19')),
      calling(run('mkdir build')),
      calling(run('node ticks.js', { background: true })),
      calling(run('node ./ticks.js'), run('mkdir dist')),
    );
    await (await asked(stage, 'mkdir')).locator('input').fill('Use the folder that is there.');
    await stage.vscode.page.keyboard.press('Enter');
    for (const command of ['node ticks.js', 'node ./ticks.js']) {
      await asked(stage, command);
      await button('Run').click();
    }
    await find('.live-output').waitFor();
    await stage.vscode.page.setViewportSize({ width: 1200, height: 1400 });
    for (const text of ['nowhere', 'deploy', 'GET']) await find('.call > button', text).click();
    await look({ height: 1200 });
  },

  async commands(stage, look) {
    await stage.say('Install it', calling(run('npm install --save-dev left-pad && npm run build')));
    await asked(stage, 'left-pad');
    await look({ height: 620 });
    await stage.clear();
    await pickHosts(stage, 'db-1');
    await stage.say('Restart the database host', calling(ssh('sudo reboot', ['db-1'])));
    await asked(stage, 'reboot');
    await look({ height: 520 });
  },

  async approvals(stage, look) {
    const fix = edit('src/cart.js', 'item.price', 'item.price * item.quantity');
    await stage.say('Fix it', calling(fix));
    await asked(stage, 'quantity');
    await look({ height: 640 });
    await stage.clear();
    await stage.say('Tidy up', calling(['delete_file', { path: 'draft.txt' }]));
    await asked(stage, 'draft.txt');
    await look({ height: 450 });
    await stage.clear();
    await stage.say('Cancel them', calling(shop('cancelOrders')));
    await asked(stage, 'DELETE');
    await look({ height: 480 });
  },

  async hosts(stage, look) {
    await pickHosts(stage, 'web-*');
    const calls = ['cat health.txt', 'touch reload'].map((each) => calling(ssh(each, ['web-*'])));
    await stage.say('Are they well?', ...calls);
    await asked(stage, 'touch');
    await stage.button('Run').click();
    await stage.button('Continue').waitFor();
    await look({ height: 720 });
  },

  async forms(stage, look) {
    const options = ['PostgreSQL', 'SQLite', '都不要，先用内存'];
    await stage.say(
      'Store the orders',
      calling(['ask_user', { question: 'Which database should they use?', options }]),
      calling(['ask_user', { question: 'Describe the change.', form: FORM }]),
    );
    await stage.button('SQLite').waitFor();
    await look({ height: 460 });
    await stage.button('SQLite').click();
    await (await asked(stage, 'Ports')).getByRole('textbox', { name: 'Ports' }).fill('eighty');
    await stage.button('Submit').click();
    await look({ height: 940 });
  },

  async plan({ say, script, button, find }, look) {
    const text = STEPS.map((step, index) => `${index + 1}. ${step}`).join('\n');
    const early = calling(['write_file', { path: 'early.txt', content: 'x' }]);
    await say('/plan Prepare the release', early, { text });
    await button('Carry out the plan').waitFor();
    await look({ height: 520 });
    const steps = STEPS.map((step, index) => ({ text: step, done: index === 0 }));
    script(calling(['update_plan', { steps }]), { reasoning: 'The notes first.', hold: NEVER });
    await button('Carry out the plan').click();
    await find('.row-reasoning').waitFor();
    await find('.standing [aria-expanded=false]').click();
    await look({ height: 720 });
  },

  async changes(stage, look) {
    const { say, button, find, vscode } = stage;
    await say(
      'Tidy the folder',
      calling(edit('src/merged.txt', 'one', 'ONE')),
      calling(
        edit('src/clash.txt', 'one', 'ONE'),
        ['write_file', { path: 'docs/releases/a-long-name-for-notes.md', content: '# Notes\n' }],
        ['move_file', { path: 'old.txt', to: 'archive/older.txt' }],
        ['delete_file', { path: 'junk.txt' }],
      ),
      DONE,
    );
    await button('this turn').click();
    await find('.changes').waitFor();
    vscode.write({ 'src/clash.txt': 'mine\ntwo\nthree\nfour\nfive\n' });
    for (const name of ['merged.txt', 'clash.txt']) {
      await button('Undo {0}', `src/${name}`).click();
      await find('.changes :is(.undone, li:has(.trouble))', name).waitFor();
    }
    await look({ height: 720, pose: () => find('.file-line').hover() });
  },

  async endings({ say, button, find, vscode }, look) {
    vscode.write({ '.belay/config.json': '{ "permissions": { "allow": ["make"] } }' });
    await say('Count to a million', { text: 'One, two, three', hold: NEVER });
    await find('.markdown', 'three').waitFor();
    await button('Stop (Escape)').click();
    await button('Continue').waitFor();
    await look({ height: 520 });
    await say('Go on', failure(503, 'Overloaded.'), failure(401, 'Incorrect API key provided.'));
    await find('.problem.error').waitFor();
    await look({ height: 780 });
    vscode.write({ '.belay/config.json': '{}' });
  },

  async json({ say, button, find, vscode }, look) {
    await vscode.openFile('theme.json');
    await vscode.page.keyboard.press('Control+a');
    await find('.chip.json').waitFor();
    await say('Make it blue', { text: 'Blue is nice.' }, { text: 'It really is.' });
    await button('Try again').waitFor();
    await look({ height: 620 });
    await vscode.command('View: Close All Editors');
  },

  async composer(stage, look) {
    const { say, box, button, find, vscode } = stage;
    await pasteImage(stage);
    await box.pressSequentially('@cart');
    await find('[role=option]', 'cart.js').click();
    await find('.chip-image').waitFor();
    await say('/plan Match this design', DONE);
    await button('Retry').waitFor();
    await switchSafety(stage, 'permissive');
    await vscode.openFile('docs/说明 文档.md');
    await pickHosts(stage, 'web-*');
    await pasteImage(stage);
    await box.pressSequentially('@clash');
    await find('[role=option]', 'clash.txt').click();
    await look({ height: 560 });
    await box.fill('');
    const pose = async () => {
      await box.fill('/');
      await find('[role=option]').waitFor();
    };
    await look({ height: 560, pose, takesTab: true });
    await box.fill('');
    for (const name of ['Pasted image', 'src/clash.txt']) {
      const remove = button('Remove {0}', vscode.t(name));
      if (await remove.isVisible()) await remove.click();
    }
    await switchSafety(stage, 'balanced');
  },

  async history(stage, look) {
    const { say, button, find, vscode } = stage;
    await say('Raise the timeout of nginx', { text: 'Set `proxy_read_timeout` to 120s.' });
    await button('Retry').waitFor();
    await vscode.command('Belay: History');
    await look({ height: 420, pose: () => find('.entry', 'Raise').hover() });
    await find('[role=checkbox]').click();
    await find('[role=searchbox]').fill('nginx');
    await find('mark').waitFor();
    await look({ height: 340 });
  },

  /** A whole turn without the mouse. After each step the focus must be somewhere useful. */
  async keyboard(stage, look) {
    const { say, button, find, vscode } = stage;
    const { page } = vscode;
    const composing = () => find('.composer textarea:focus').waitFor();
    const control = (name) => find('vscode-button', vscode.t(name));
    const unending = { text: 'Now the rest', hold: NEVER };
    await say('Make a folder', calling(run('mkdir made')), unending, DONE, { text: 'Again.' });
    await pressByKeys(page, control('Edit'));
    await find('.approval textarea:focus').waitFor();
    await page.keyboard.press('Escape');
    await find('vscode-button:focus', vscode.t('Edit')).waitFor();
    await pressByKeys(page, control('Run'));
    await composing();
    await find('.markdown', 'the rest').waitFor();
    await page.keyboard.press('Escape');
    await pressByKeys(page, control('Continue'));
    await composing();
    await find('.markdown', 'Done.').waitFor();
    await pressByKeys(page, button('Retry'));
    await vscode.dialog.locator(':focus').waitFor();
    await page.keyboard.press('Enter');
    await find('.markdown', 'Again.').waitFor();
    await composing();
    await stage.box.fill('/history');
    await page.keyboard.press('Enter');
    await find('[role=searchbox]:focus').waitFor();
    await page.keyboard.press('ArrowDown');
    await find('.entry-open:focus').waitFor();
    await page.keyboard.press('Escape');
    await composing();
    await say('And another', calling(run('mkdir more')));
    await pressByKeys(page, control('Edit'));
    await look({ height: 640, pose: () => control('Run').press('Shift') });
  },

  async tab({ say, button, vscode }, look) {
    await say('Why is the total wrong?', { text: MARKDOWN });
    await button('Retry').waitFor();
    await vscode.command('Belay: Open Conversation in a Tab');
    await vscode.tab.locator('blockquote').waitFor();
    await look({ height: 640, tab: vscode.tab });
  },
};
