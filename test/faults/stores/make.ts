// Keeps a small store of today's format, and what it holds, in a folder named after the format.
// Run it once for each new format. A folder that is there already is never made anew.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createBelay } from '../../../src/belay.ts';
import { runTurn } from '../../../src/engine/agent/one-turn.ts';
import { FORMAT } from '../../../src/engine/store/migrations.ts';
import { builtInTools } from '../../../src/engine/tools/built-in.ts';
import { MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';
import { contentsOf, STORES, WORKSPACE } from './contents.ts';

const folder = join(STORES, String(FORMAT));
if (fs.existsSync(folder)) throw new Error(`${folder} is there already.`);

const home = fs.mkdtempSync(join(tmpdir(), 'belay-'));
// Nothing of whoever runs this may get into the store.
process.env.HOME = home;
const model = await startScriptedModel();

const shell = builtInTools.find(({ name }) => name === 'run_command');
const pretended = {
  ...shell,
  prepare: async (...args) => ({
    ...(await shell.prepare(...args)),
    run: async () => ({ success: true, message: '磁盘 is 40% full 🌍' }),
  }),
};
const belay = await createBelay({
  home,
  folders: () => [WORKSPACE],
  settings: () => ({ baseUrl: model.url, model: MODEL }),
  tools: [pretended],
});

async function turn(id, text, answer, ...replies) {
  model.script(...replies);
  const host = { onEvent() {}, ask: async () => ({ answer }), signal: AbortSignal.timeout(60_000) };
  await runTurn(belay.conversations, id, { text }, host);
  await belay.memories.idle();
}

const running = (command) => ({ reasoning: 'Hm.', calls: [['run_command', { command }]] });
const [first, second] = [belay.conversations.newId(), belay.conversations.newId()];
const always = { approved: true, allow: 'workspace' };
await turn(first, '检查磁盘', always, running('make check'), { text: '还有空间。' });
await turn(first, 'Remember that we always deploy on Tuesdays.', always, { text: 'Noted.' });
const rejected = { approved: false, note: 'Not now.' };
await turn(second, 'Install it.', rejected, running('npm install'), { text: 'I have not.' });
await belay.conversations.rename(second, 'A title of my own');

const contents = await contentsOf(belay);
await belay.close();
model.close();
fs.mkdirSync(folder);
fs.copyFileSync(join(home, 'belay.db'), join(folder, 'belay.db'));
fs.writeFileSync(join(folder, 'contents.json'), JSON.stringify(contents, null, 2));
fs.rmSync(home, { recursive: true });
