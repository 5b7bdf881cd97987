import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { recallText } from '../../../src/engine/conversation/memories.ts';
import { MemoryRows } from '../../../src/engine/store/memory-rows.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { command, lastMessage, read } from '../../rigs/engine.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';
import { ssh, startOnHosts } from '../../rigs/ssh-engine.ts';
import { learningEngine, tamper, withUser } from './rig.ts';

const PORT = 'the staging database listens on port 5433';
const ASK = 'Which port does the staging db use?';

test('is once for a conversation, until a summary has dropped it', async () => {
  const { work, recalled, open, model } = await learningEngine({ files: { a: '1' } });
  await work('Remember that we deploy with Argo');
  const taught = await work(`Remember that ${PORT}`);
  expect(await recalled(ASK, { chat: taught.chat })).toEqual([]);
  expect(await recalled('Write a haiku about autumn')).toEqual([]);

  const chat = await open();
  await work(ASK, [read('a')], { chat, answer: 'It is so. '.repeat(2000) });
  expect(chat.all('recall')).toHaveLength(1);
  expect(await recalled(ASK, { chat })).toEqual([]);
  // A summary keeps only what was recalled last.
  expect(await recalled('Deploy it', { chat })).toHaveLength(1);
  await work('Thanks', [], { chat });
  model.script({ text: 'We spoke of a port.' });
  await chat.turn('/compact');
  expect(await recalled('Deploy it', { chat })).toEqual([]);
  expect(await recalled(ASK, { chat })).toEqual([PORT]);
});

test('stays within its limit, also for long Chinese', async () => {
  const { work } = await learningEngine();
  for (const each of '甲乙丙') {
    await work(`记住：${each}项目的发布流程${'很复杂，要逐级审批'.repeat(60)}`);
  }
  const { chat } = await work('发布流程要怎么审批？');
  expect(Buffer.byteLength(recallText(chat.all('recall')[0].items))).toBeLessThanOrEqual(1000);
});

test('is not crowded out by many that fit in the same way', async () => {
  const { work, recalled } = await learningEngine();
  const alike = ['ant', 'bee', 'cat', 'dog', 'eel'].map(
    (app) => `- ${app} exports its tables at night`,
  );
  await work(['Remember:', ...alike, '- Excel needs a BOM'].join('\n'));
  const found = await recalled('Export the table for Excel');
  expect([found.length, found[1]]).toEqual([4, 'Excel needs a BOM']);
});

test('goes by telling words, idioms and symptoms, and not by everyday words', async () => {
  const { work, recalled } = await learningEngine();
  const facts = [
    'Jest was dropped last year',
    'The rota is in the wiki',
    '云盘扩容后要跑 growpart',
  ];
  await work(['Remember:', ...facts].join('\n'));
  expect(await recalled('Sort them by last name')).toEqual([]);
  expect(await recalled('Who is on call? See the wiki')).toEqual([facts[1]]);
  expect(await recalled('磁盘的容量没变')).toEqual([facts[2]]);
});

test('is ready for the first message once the user has begun to type', async () => {
  const { work, another } = await learningEngine();
  await work(`Remember that ${PORT}`);
  const { belay, recalled } = await another();
  const reads = vi.spyOn(MemoryRows.prototype, 'texts');
  onTestFinished(() => reads.mockRestore());
  belay.memories.prepare();
  await belay.memories.idle();
  expect(reads).toHaveBeenCalled();
  reads.mockRejectedValue(new Error('Read again.'));
  expect(await recalled(ASK)).toEqual([PORT]);
});

test('follows what another window learns, edits and forgets', async () => {
  const { recalled, another } = await learningEngine();
  const other = await another();
  await other.work('Remember that we deploy with Argo');
  expect(await recalled(ASK)).toEqual([]);
  const { chat } = await other.work(`Remember that ${PORT}`);
  expect(await recalled(ASK)).toEqual([PORT]);
  const [{ id }] = await other.book.list({ conversation: chat.id });
  await other.book.edit(id, 'the staging database\nhas port 7');
  expect(await recalled(ASK)).toEqual(['the staging database has port 7']);
  await other.conversations.delete(chat.id);
  expect((await other.book.list({ ids: [id] }))[0].source).toEqual({ by: 'user' });
  expect(await other.book.forget([id, 'none'])).toBe(1);
  expect(await recalled(ASK)).toEqual([]);
});

describe('never crosses', () => {
  test('workspaces, though what is about the user holds in all', async () => {
    const { work, another } = await learningEngine();
    await work(`Remember that ${PORT}. Remember that I prefer short commit messages`);
    const folder = tempFolder();
    const elsewhere = await another({ folders: () => [folder] });
    expect(await elsewhere.recalled(ASK)).toEqual([]);
    expect(await elsewhere.recalled('Write the commit message')).toEqual([
      'I prefer short commit messages',
    ]);
    expect(await elsewhere.book.list()).toHaveLength(1);
    expect(await elsewhere.book.list({ all: true })).toHaveLength(2);
  });

  test('users', async () => {
    const { work, recalled, book, home } = await learningEngine();
    const { chat } = await work(`Remember that ${PORT}`);
    const [{ id }] = await book.list();
    expect(await recalled(ASK)).toEqual([PORT]);
    tamper(home, "update memories set owner = 'other'; update memory_lessons set owner = 'other'");
    expect(await recalled(ASK)).toEqual([]);
    expect(await book.list({ all: true })).toEqual([]);
    expect([
      await book.edit(id, 'Mine'),
      await book.forget([id]),
      await book.forgetTaughtBy(chat.id),
    ]).toEqual([false, 0, 0]);
  });

  test('hosts', async () => {
    const engine = await startOnHosts(['web-1', 'web-2']);
    const { work, recalled, book } = await withUser(engine, engine.model);
    const on = async (...names) => ({ targets: await engine.belay.hosts.pick(names) });
    engine.put(0, 'app.log', 'error\n');
    await work('Count the errors in the log', [ssh('grep -c error app.log')], await on('web-*'));
    await work('Remember that the uploads of web-2 are in /srv/files', [], await on('web-*'));
    expect((await book.list()).map(({ kind, scope }) => [kind, scope.host])).toEqual([
      ['fact', 'web-2'],
      ['experience', 'web-1'],
    ]);
    const ask = 'Are there errors about uploads in the log?';
    expect(await recalled(ask, await on('web-1'))).toEqual([
      'Count the errors in the log → `grep -c error app.log`',
    ]);
    expect(await recalled(ask, await on('web-2'))).toEqual([
      'the uploads of web-2 are in /srv/files',
    ]);
    expect(lastMessage(engine.model).content).toContain('- On web-2: the uploads');
    expect(await recalled(ask)).toEqual([]);
  });
});

describe('the setting', () => {
  const switched = (enabled) => ({ '.belay/config.json': JSON.stringify({ memory: { enabled } }) });

  test('of a project stops recall and learning', async () => {
    const { work, recalled, book, model, folder } = await learningEngine();
    await work(`Remember that ${PORT}`);
    writeFiles(folder, switched(false));
    expect(await recalled(ASK)).toEqual([]);
    await work('Remember that we use tabs', [command('make')]);
    expect([model.lessons.length, (await book.list()).length]).toEqual([0, 1]);
  });

  test('of a project cannot overrule the user', async () => {
    const { belay, home } = await learningEngine({ files: switched(true), trustProject: true });
    writeFiles(home, { 'config.json': JSON.stringify({ memory: { enabled: false } }) });
    expect(belay.config().memory.enabled).toBe(false);
  });
});

test("a full scope loses its oldest memories, and the user's own last", async () => {
  const store = await Store.open(tempFolder());
  onTestFinished(() => store.close());
  const rows = await store.memories.rows();
  const scope = { kind: 'user' };
  const blank = {
    kind: 'fact',
    scope,
    topic: '',
    text: '',
    detail: {},
    conversation: '',
    worked: 0,
    failed: 0,
  };
  for (const [at, author] of ['user', 'model', 'belay', 'model'].entries()) {
    await rows.put({ ...blank, id: String(at), at, author });
  }
  expect([await rows.surplus(scope, 4), await rows.surplus(scope, 2)]).toEqual([[], ['1', '2']]);
});

test('a damaged table costs the recall and not the turn', async () => {
  const { work, home, logged } = await learningEngine();
  tamper(home, 'drop table memories');
  expect((await work(ASK, [command('make')])).done.reason).toBe('finished');
  expect(logged).toEqual([expect.stringContaining(join(home, 'belay.db'))]);
});
