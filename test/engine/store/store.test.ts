import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../../src/engine/store/store.ts';
import { edit, startEngine } from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';

async function open(home = tempFolder()) {
  const store = await Store.open(home);
  onTestFinished(() => store.close());
  return store;
}

function tamper(home, sql) {
  const database = new DatabaseSync(join(home, 'belay.db'));
  database.exec(sql);
  database.close();
}

const numbered = (bodies) => bodies.map((body, index) => ({ seq: index + 1, at: 1, ...body }));

async function fill(store, events) {
  await store.create('c', '/work', 'title');
  await store.append(await store.takeLease('c'), events);
}

describe('a lease', () => {
  test('goes to one of many takers', async () => {
    const home = tempFolder();
    const stores = [await open(home), await open(home), await open(home)];
    await stores[0].create('c', '/work', 'title');
    const leases = await Promise.all(stores.map((store) => store.takeLease('c')));
    expect(leases.filter(Boolean)).toHaveLength(1);
  });

  test('ends unless renewed, and its old holder can then write nothing', async () => {
    const store = await open();
    await store.create('c', '/work', 'title');
    const first = await store.takeLease('c');
    vi.setSystemTime(Date.now() + 21_000);
    onTestFinished(() => vi.useRealTimers());
    expect(await store.takeLease('c')).toBeDefined();
    await expect(store.append(first, numbered([{ type: 'continue' }]))).rejects.toThrow(
      'taken over',
    );
    expect(await store.eventsAfter('c', 0)).toEqual([]);
  });
});

describe('nothing is deleted for being unreadable', () => {
  test('a newer format', async () => {
    const home = tempFolder();
    await (await Store.open(home)).close();
    tamper(home, 'update format set version = 999');
    const before = readFileSync(join(home, 'belay.db'));
    await expect(Store.open(home)).rejects.toThrow('newer Belay');
    expect(readFileSync(join(home, 'belay.db')).equals(before)).toBe(true);
  });

  test('a file that is no database', async () => {
    const home = tempFolder();
    writeFileSync(join(home, 'belay.db'), 'not a database, but somebody’s file');
    await expect(Store.open(home)).rejects.toThrow(/belay.db cannot be used.*not a database/);
    expect(readFileSync(join(home, 'belay.db'), 'utf8')).toContain('somebody’s file');
  });

  test('one damaged event', async () => {
    const home = tempFolder();
    const store = await open(home);
    await fill(
      store,
      numbered([
        { type: 'user', text: 'a' },
        { type: 'user', text: 'b' },
      ]),
    );
    tamper(home, `update events set body = '{"ty' where seq = 1`);
    expect(await store.eventsAfter('c', 0)).toMatchObject([{ type: 'warning' }, { text: 'b' }]);
  });
});

test('pages start at a round, and together hold every event once', async () => {
  const store = await open();
  const round = [{ type: 'round' }, ...Array(6).fill({ type: 'text', text: 'x' })];
  const events = numbered([{ type: 'user', text: 'go' }, ...Array(200).fill(round).flat()]);
  await fill(store, events);

  const pages = [await store.pageBefore('c', events.length + 1)];
  while (pages[0].hasEarlier) {
    expect(pages[0].events[0].type).toBe('round');
    expect(pages[0].events.length).toBeLessThan(210);
    pages.unshift(await store.pageBefore('c', pages[0].events[0].seq));
  }
  expect(pages.flatMap((page) => page.events)).toEqual(events);
});

test('the list pages without loss among conversations of the same age', async () => {
  const store = await open();
  vi.setSystemTime(1000);
  onTestFinished(() => vi.useRealTimers());
  for (const id of 'abcde') await store.create(id, id === 'c' ? '/other' : '/work', id);
  const first = await store.list(['/work'], { limit: 2 });
  const rest = await store.list(['/work'], { limit: 9, after: first.at(-1) });
  expect([...first, ...rest].map(({ id }) => id).join('')).toBe('edba');
});

test('a conversation is private, can be renamed, and takes its attachments along when deleted', async () => {
  const { chat, model, conversations, home } = await startEngine({ files: { a: 'one' } });
  model.script({ calls: [edit('a', 'one', 'two')] });
  await chat.send('\n修复测试\nand more');
  await chat.next('approval');
  expect(statSync(join(home, 'belay.db')).mode & 0o777).toBe(0o600);
  expect(await conversations.list({ limit: 9 })).toMatchObject([{ title: '修复测试' }]);
  await conversations.rename(chat.id, `'; drop table events; --`);
  expect((await conversations.get(chat.id)).title).toBe(`'; drop table events; --`);

  expect(existsSync(join(home, 'attachments', chat.id))).toBe(true);
  await conversations.delete(chat.id);
  expect(await conversations.list({ limit: 9 })).toEqual([]);
  expect(existsSync(join(home, 'attachments', chat.id))).toBe(false);
});

test('two stores in one process write at the same time', async () => {
  const home = tempFolder();
  const stores = await Promise.all([Store.open(home), Store.open(home)]);
  await Promise.all(
    stores.map(async (store, index) => {
      await store.create(`c${index}`, '', 'Title');
      const lease = await store.takeLease(`c${index}`);
      for (let seq = 1; seq <= 20; seq++) {
        await store.append(lease, [{ seq, at: 0, type: 'continue' }]);
      }
    }),
  );
  await stores[0].close();
  expect(await stores[1].eventsAfter('c0', 0)).toHaveLength(20);
  await stores[1].close();
});
