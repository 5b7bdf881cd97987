// What neither the command line nor the server offers, in the engine itself, at two sizes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchEngine } from './engine.ts';
import { compare, expectIn } from './sizes/compare.ts';
import { storeConversation } from './sizes/stored.ts';
import { filesOf, many, source, sourceLine } from './sizes/texts.ts';

function inEngine(name, usual, start) {
  return {
    name,
    usual,
    async start(world, size) {
      const engine = await benchEngine({}, world);
      world.onEnd(engine.close);
      return start({ ...world, ...engine }, size);
    },
  };
}

const opening = inEngine('open a conversation of N messages', 500, async (engine, size) => {
  const { conversations } = engine;
  const id = await storeConversation(engine, size);
  async function run() {
    (await conversations.follow(id, () => {})).unfollow();
    await conversations.standing(id);
  }
  return { run };
});

const rewinding = inEngine('rewind one of N messages', 500, async (engine, size) => {
  const history = await engine.conversations.history();
  return { before: () => storeConversation(engine, size), run: (id) => history.rewind(id) };
});

const undoing = inEngine('undo a turn that edited N files', 10, (engine, size) => {
  const { belay, conversations, folder, turn, write } = engine;
  const files = filesOf(size, (n) => [`订单/${n}.ts`, source(200)]);
  const edits = [{ old: sourceLine(7), new: '// 已删除' }];
  const calls = Object.keys(files).map((path) => ['edit_file', { path, edits }]);
  const lastFile = () => readFileSync(join(folder, `订单/${size - 1}.ts`), 'utf8');
  write(files);
  return {
    async before() {
      const id = conversations.newId();
      await turn(id, [{ calls }, { text: '完成' }]);
      expectIn(lastFile(), '已删除');
      return id;
    },
    async run(id) {
      await belay.undo(id, { since: 1 });
      expectIn(lastFile(), sourceLine(7));
    },
  };
});

const jsonMode = inEngine('JSON mode: change one of N nodes', 1000, (engine, size) => {
  const { conversations, folder, model, write } = engine;
  const panels = many(size, (n) => ({ title: `面板 ${n}`, color: 'red', tags: ['订单', n] }));
  const text = JSON.stringify({ $schema: './schema.json', panels }, null, 2);
  const color = { enum: ['red', 'blue'] };
  const schema = { properties: { panels: { items: { properties: { color } } } } };
  const json = { file: join(folder, 'panels.json'), path: ['panels', size / 2] };

  async function run() {
    const id = conversations.newId();
    const done = Promise.withResolvers();
    const { unfollow } = await conversations.follow(id, ({ type, seq }) => {
      if (type === 'approval') conversations.answer(id, seq, { approved: true }).catch(done.reject);
      if (type === 'done') done.resolve();
    });
    model.script({ text: JSON.stringify({ ...panels[size / 2], color: 'blue' }) });
    await conversations.send(id, '改成蓝色', { json, deliberate: true });
    await done.promise;
    unfollow();
    expectIn(readFileSync(json.file, 'utf8'), '"blue"');
  }
  const before = () =>
    write({ 'panels.json': text.replaceAll('\n', '\r\n'), 'schema.json': JSON.stringify(schema) });
  return { before, run };
});

await compare('The engine', [opening, rewinding, undoing, jsonMode]);
