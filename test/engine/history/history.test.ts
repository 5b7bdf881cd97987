import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Attachments } from '../../../src/engine/store/attachments.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { cliProject } from '../../rigs/cli.ts';
import { command, startEngine } from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';

const DAY = 86_400_000;
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

const exchange = (question, ...answer) => [
  { type: 'user', text: question },
  { type: 'round', model: 'm' },
  ...answer.map((text) => ({ type: 'text', text })),
  { type: 'reply', calls: [] },
  { type: 'done', reason: 'finished' },
];

async function start(options) {
  const engine = await startEngine(options);
  const store = await Store.open(engine.home);
  onTestFinished(() => store.close());
  const history = await engine.conversations.history();

  async function add(id, bodies, { workspace = engine.folder, daysAgo = 0 } = {}) {
    vi.setSystemTime(Date.now() - daysAgo * DAY);
    await store.create(id, workspace, 'Untitled');
    const lease = await store.takeLease(id);
    await store.append(
      lease,
      bodies.map((body, index) => ({ seq: index + 1, at: Date.now(), ...body })),
    );
    await store.releaseLease(lease);
    vi.useRealTimers();
  }

  return {
    ...engine,
    store,
    history,
    add,
    found: async (query, more) =>
      (await history.search(query, { limit: 99, ...more })).map(({ id }) => id),
    stored: async () => (await store.listing.all()).map(({ id }) => id).sort(),
  };
}

function tamper(home, sql) {
  const database = new DatabaseSync(join(home, 'belay.db'));
  database.exec(sql);
  database.close();
}

describe('search', () => {
  test('has nothing left to index once it is prepared', async () => {
    const { add, history, store } = await start();
    await add('here', exchange('Q', 'A'));
    await add('there', exchange('Q', 'A'), { workspace: '/other' });
    const outdated = async () => (await (await store.words()).outdated()).map(({ id }) => id);
    await history.prepareSearch();
    expect(await outdated()).toEqual(['there']);
    await history.prepareSearch({ all: true });
    expect(await outdated()).toEqual([]);
  });

  test.for(['with', 'without'])('finds what people type, %s FTS5', async (kind) => {
    if (kind === 'without') {
      const spy = vi.spyOn(Store.prototype, 'words').mockResolvedValue(undefined);
      onTestFinished(() => spy.mockRestore());
    }
    const { add, found, history } = await start();
    await add('zh', exchange('数据库连接池满了，怎么办', '请调大max_conn', 'ections的值。锁'), {
      daysAgo: 1,
    });
    await add('en', exchange('Why does getUserName fail?', 'Use C++ or "quotes", NOT x* 🎉 Café'), {
      daysAgo: 2,
    });
    await add('void', [{ type: 'round' }, { type: 'text', text: 'lost' }, { type: 'retry' }]);
    await add('other', exchange('Why, elsewhere'), { workspace: '/other' });

    const zh = [
      '池',
      '锁',
      '连接',
      '库连接池',
      '满了，怎',
      '连接 max_connections',
      'connec',
      '大max',
      '_conn',
    ];
    for (const query of zh) expect(await found(query), query).toEqual(['zh']);
    const en = ['WHY', 'fai', 'ge', 'getusername', 'userName', 'name', 'fail why', 'café', '🎉'];
    const symbols = ['C++', '"quotes"', '"', 'NOT', 'x*', 'or not', '?', ' why\0\t'];
    for (const query of [...en, ...symbols]) expect(await found(query), query).toEqual(['en']);
    const none = [
      '',
      '接连',
      '连接 why',
      'why AND fail',
      'fa*',
      'NEAR(a b)',
      'terms:why',
      '%',
      "'",
      'lost',
      '\ud800',
    ];
    for (const query of none) expect(await found(query), query).toEqual([]);

    expect(await found('untitled', { limit: 2 })).toEqual(['void', 'zh']);
    expect(await history.search('why', { all: true, limit: 9 })).toMatchObject([
      { workspace: '/other' },
      { snippet: { before: '', match: 'Why', after: ' does getUserName fail?' } },
    ]);
    await expect(found('x'.repeat(1001))).rejects.toThrow('1000 characters');
  });

  test('looks on past many that have the terms but not the words', async () => {
    const { add, found } = await start();
    await add('wanted', exchange('see index.ts'), { daysAgo: 1 });
    for (const id of 'abcde') await add(id, exchange('index the main.ts file'));
    expect(await found('index.ts', { limit: 1 })).toEqual(['wanted']);
  });

  test('keeps up with turns and titles, holds no secret, and forgets', async () => {
    const { chat, model, found, history, conversations, home, belay, store } = await start();
    model.script(
      { calls: [command('df -h /srv/quokka')] },
      { text: `It is ${TOKEN}` },
      { text: 'Wombat' },
    );
    await chat.turn('First');
    expect(await found('srv/quokka')).toEqual([chat.id]);
    expect(await found('ghp_a1')).toEqual([]);
    expect(JSON.stringify(await history.search('It is', { limit: 9 }))).toContain('[secret:');
    await chat.turn('Second');
    await conversations.rename(chat.id, 'Numbat');
    expect(await found('wombat numbat first')).toEqual([chat.id]);
    expect(await history.prompts()).toEqual(['Second', 'First']);

    // What a conversation has taught outlives it.
    await belay.memories.idle();
    await (await belay.memories.book()).forgetTaughtBy(chat.id);
    await conversations.delete(chat.id);
    expect(await found('wombat')).toEqual([]);
    await Promise.all([belay.close(), store.close()]);
    expect(readFileSync(join(home, 'belay.db'), 'latin1')).not.toMatch(/uokka|ombat|umbat/);
  });

  test('forgets what was deleted without FTS5', async () => {
    const { add, history, home, belay, store } = await start();
    await add('gone', exchange('quokka'));
    await history.tidy();
    tamper(home, 'pragma secure_delete = on; delete from conversations');
    await history.tidy();
    await Promise.all([belay.close(), store.close()]);
    expect(readFileSync(join(home, 'belay.db'), 'latin1')).not.toContain('uokka');
  });
});

test('a store of format 1 opens whole, goes on, and becomes searchable', async () => {
  const home = tempFolder();
  tamper(home, readFileSync('test/engine/history/store-1.sql', 'utf8'));
  const { conversations, belay, model, open } = await startEngine({
    home,
    folders: () => ['/work'],
  });
  expect(await conversations.list({ limit: 9 })).toMatchObject([
    { id: 'old', title: '检查磁盘', updatedAt: 1_798_000_000_000 },
  ]);
  expect(await belay.standingRules()).toMatchObject([{ pattern: 'make *', conversation: 'old' }]);
  expect(await conversations.audit({})).toMatchObject([{ target: 'df -h', outcome: 'succeeded' }]);
  const history = await conversations.history();
  expect(await history.search('磁盘 df roomy', { limit: 9 })).toMatchObject([{ id: 'old' }]);

  const chat = await open('old');
  expect(chat.events).toHaveLength(9);
  model.script({ text: 'Yes.' });
  await chat.next('done');
  expect((await chat.turn('Sure?')).reason).toBe('finished');
  expect((await conversations.get('old')).title).toBe('检查磁盘');
});

test('earlier prompts are this conversation’s first, each once, and this workspace’s only', async () => {
  const { add, history } = await start();
  await add('a', [...exchange('one'), ...exchange('two')], { daysAgo: 2 });
  await add('b', [...exchange('two'), ...exchange('three')], { daysAgo: 1 });
  await add('c', exchange('four'), { workspace: '/other' });
  expect(await history.prompts('a')).toEqual(['two', 'one', 'three']);
  expect(await history.prompts('new')).toEqual(['three', 'two', 'one']);
});

describe('tidying', () => {
  const configure = (home, history) =>
    writeFileSync(join(home, 'config.json'), JSON.stringify({ history }));

  test('deletes old conversations only on request, and none that is open or unreadable', async () => {
    const { add, history, home, stored, store, open, openWindow } = await start();
    for (const id of ['old', 'shown', 'there', 'running', 'damaged', 'version']) {
      await add(id, exchange('Q', 'A'), { daysAgo: 31 });
    }
    await add('young', exchange('Q', 'A'), { daysAgo: 29 });
    tamper(home, `update events set body = '{' where conversation = 'damaged' and seq = 1`);
    tamper(home, `update conversations set lineage = 'version' where id in ('version', 'young')`);
    await history.tidy();
    expect(await stored()).toHaveLength(7);

    await store.takeLease('running');
    await (await openWindow()).open('there');
    const unseen = async () =>
      (await store.listing.untouchedSince(Date.now() - DAY, 'there')).length;
    await expect.poll(unseen, { interval: 5 }).toBe(0);
    configure(home, { keepDays: 30 });
    await open('shown');
    await history.tidy();
    expect(await stored()).toEqual(['damaged', 'running', 'shown', 'there', 'version', 'young']);
  });

  test('starts by itself', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const { home, folder } = await startEngine();
    const store = await Store.open(home);
    onTestFinished(() => store.close());
    await store.create('old', folder, 'Old');
    tamper(home, 'update conversations set updated_at = 1');
    configure(home, { keepDays: 1 });
    vi.advanceTimersByTime(30_000);
    vi.useRealTimers();
    await expect.poll(() => store.get('old')).toBeUndefined();
  });

  test('follows a short run, but only once an hour', async () => {
    const { model, run, home } = await cliProject();
    const store = await Store.open(home);
    onTestFinished(() => store.close());
    configure(home, { keepDays: 1 });
    async function survivesRun(id) {
      await store.create(id, '/elsewhere', 'Old');
      tamper(home, `update conversations set updated_at = 1 where id = '${id}'`);
      model.script({ text: 'Yes.' });
      expect(await run(['run', 'Quick?'])).toMatchObject({ code: 0, stdout: 'Yes.\n' });
      return (await store.get(id)) !== undefined;
    }
    expect(await survivesRun('first')).toBe(true);
    const earlier = new Date(Date.now() - DAY / 23);
    utimesSync(join(home, 'tidied'), earlier, earlier);
    expect(await survivesRun('due')).toBe(false);
    expect(await survivesRun('soon after')).toBe(true);
  });

  test('frees the oldest file versions, counts shared ones once, and spares a waiting edit', async () => {
    const { add, history, home, stored } = await start();
    const save = (id) => new Attachments(home, id).save(id.padEnd(400_000));
    const files = (id) => readdirSync(join(home, 'attachments', id)).length;
    await add('waiting', [{ type: 'approval', proposal: { after: await save('waiting') } }], {
      daysAgo: 4,
    });
    for (const [index, id] of ['new', 'middle', 'old'].entries()) {
      await add(id, exchange(await save(id)), { daysAgo: index });
    }
    const fork = await history.fork('new');
    configure(home, { undoMegabytes: 1 });
    await history.tidy();
    expect([fork, 'new', 'middle', 'old', 'waiting'].map(files)).toEqual([1, 1, 1, 0, 1]);
    expect(await stored()).toHaveLength(5);
  });
});

test('belay history lists, searches, exports and deletes', async () => {
  const { model, run, folder } = await cliProject();
  model.script({ text: '连接池 is \x1b[2Jfull.' });
  const [{ conversation: id }] = (await run(['run', '--json', '## Why **slow**?'])).events();
  const [listed, searched, exported, mistaken] = await Promise.all([
    run(['history', '--all', '--json']),
    run(['history', 'search', '连接']),
    run(['history', 'export', id]),
    run(['history', 'delete', id, 'nothing']),
  ]);
  expect(listed.events()).toMatchObject([{ id, title: 'Why slow?', workspace: folder }]);
  expect(searched.stdout).toMatch(/Why slow\?\n {4}连接池 is <U\+001B>\[2Jfull.\n$/);
  expect(exported.stdout).toContain('## User\n\n```text\n## Why **slow**?\n```\n\n## Belay');
  expect(mistaken).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing') });
  expect((await run(['history', 'delete', id])).code).toBe(0);
  expect((await run(['history', '--json'])).stdout).toBe('');
});
