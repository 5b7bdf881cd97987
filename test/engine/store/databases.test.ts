// One suite for the three kinds of database. On a server, each test has a prefix of its own.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { FORMAT } from '../../../src/engine/store/migrations.ts';
import { keyOf } from '../../../src/engine/store/overview.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { PASSWORD, startMariadb, startPostgres } from '../../rigs/databases.ts';
import { tempFolder } from '../../rigs/folders.ts';

const numbered = (bodies, from = 1) =>
  bodies.map((body, index) => ({ seq: from + index, at: 1, ...body }));
const said = (...texts) => numbered(texts.map((text) => ({ type: 'user', text })));

async function open(home, options) {
  const store = await Store.open(home, options);
  onTestFinished(() => store.close());
  return store;
}

async function fill(store, id, events) {
  await store.create(id, '/work', 'title');
  const lease = await store.takeLease(id);
  await store.append(lease, events);
  return lease;
}

/** Passes all on, but once armed cuts the connection where the answer to a commit would come. */
async function losingRelay(url) {
  const target = new URL(url);
  const relay = { armed: false, lost: 0 };
  const server = createServer((client) => {
    const database = connect(Number(target.port), '127.0.0.1');
    let cuts = false;
    client.on('data', (bytes) => {
      if (relay.armed && /commit|with "held"/.test(bytes)) [cuts, relay.armed] = [true, false];
      database.write(bytes);
    });
    database.on('data', (bytes) => {
      if (!cuts) return client.write(bytes);
      relay.lost++;
      client.destroy();
    });
    client.on('close', () => database.destroy()).on('error', () => {});
    database.on('close', () => client.destroy()).on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(relay, {
    url: url.replace(`:${target.port}/`, `:${server.address().port}/`),
  });
}

describe.each([
  ['SQLite', undefined],
  ['PostgreSQL', startPostgres],
  ['MariaDB', startMariadb],
])('%s', (kind, start) => {
  let server;
  let count = 0;
  beforeAll(async () => void (server = await start?.()), 120_000);
  afterAll(() => server?.remove());

  /** Returns the function that opens one more instance of a new store. */
  function newPlace() {
    const [home, prefix] = [tempFolder(), `t${count++}_`];
    const instance = (options) => open(home, { url: server?.url, prefix, ...options });
    return Object.assign(instance, { prefix });
  }

  test('instances that start together migrate once, and one of them gets a lease', async () => {
    const instance = newPlace();
    const stores = await Promise.all([instance(), instance(), instance()]);
    expect(new Set(await Promise.all(stores.map((store) => store.salt()))).size).toBe(1);
    await Promise.all(stores.map((store) => store.create('c', '/work', 'title')));
    const leases = await Promise.all(stores.map((store) => store.takeLease('c')));
    expect(leases.filter(Boolean)).toHaveLength(1);
  });

  test('a lease runs out, and its old holder can then do nothing', async () => {
    const instance = newPlace();
    const [brief, other] = [await instance({ leaseMs: 0 }), await instance()];
    const lost = await fill(brief, 'c', said('a'));
    expect(await other.overview().leftOpen(0)).toMatchObject([{ id: 'c', owner: 'local' }]);
    expect(await other.overview().leftOpen(60_000)).toEqual([]);
    const taken = await other.takeLease('c');
    await expect(brief.append(lost, said('a', 'b'))).rejects.toThrow('taken over');
    await expect(brief.renewLease(lost)).rejects.toThrow('taken over');
    await brief.releaseLease(lost);
    expect(await other.overview().leftOpen(0)).toEqual([]);
    await other.append(taken, numbered([{ type: 'done' }], 2));
    await other.releaseLease(taken);
    expect(await other.overview().leftOpen(0)).toEqual([]);
    expect(await other.eventsAfter('c', 0)).toMatchObject([{ text: 'a' }, { type: 'done' }]);
  });

  test('a repeated write doubles nothing, and a gap is refused', async () => {
    const store = await newPlace()();
    const lease = await fill(store, 'c', said('a', 'b'));
    await store.append(lease, said('a', 'b', 'c'));
    await expect(store.append(lease, numbered([{ type: 'continue' }], 5))).rejects.toThrow('gap');
    expect(await store.eventsAfter('c', 0)).toEqual(said('a', 'b', 'c'));
  });

  test('any text comes back as it was', async () => {
    const store = await newPlace()();
    const odd = `修复 🧗 \\ ' " ? $1 %_`;
    const events = said(odd, 'nul \0 and half \ud83d', '长'.repeat(400_000));
    await fill(store, 'c', events);
    expect(await store.eventsAfter('c', 0)).toEqual(events);
    await store.rename('c', odd);
    expect(await store.listing.hasTitle('/work', odd)).toBe(true);
    expect(await store.get('c')).toMatchObject({ title: odd, updatedAt: expect.any(Number) });
    await store.rename('c', 'a\0b\ud83d');
    expect((await store.get('c')).title).toMatch(/^a/);
    expect(await store.get('c\0')).toBeUndefined();
    expect(await store.get('C')).toBeUndefined();
  });

  test('lists, pages, versions, plans and rules', async () => {
    const store = await newPlace()();
    const plan = { type: 'result', data: { kind: 'plan', steps: [] } };
    const events = numbered([{ type: 'user' }, { type: 'round' }, plan, { type: 'done' }]);
    for (const id of 'abc') await fill(store, id, events);
    await store.copy({ id: 'd', source: await store.get('a'), events, isVersion: true });
    const first = await store.list(['/work'], { limit: 2 });
    const rest = await store.list(undefined, { limit: 9, after: first.at(-1) });
    expect([...first, ...rest].map(({ id }) => id).sort()).toEqual(['b', 'c', 'd']);
    expect(await store.listing.versions('a')).toMatchObject([{ id: 'd' }, { id: 'a' }]);
    expect(await store.listing.untouchedSince(Date.now() + 60_000)).toHaveLength(4);
    const everything = { offset: 1, limit: Number.MAX_SAFE_INTEGER };
    expect(await store.listing.matching(undefined, undefined, everything)).toHaveLength(3);
    expect(await store.pageBefore('d', 5)).toEqual({ events, hasEarlier: false });
    expect(await store.lastPlan('d')).toEqual(events[2]);

    await store.rules.add('/work', 'b', 'run_command', ['make']);
    expect(await store.rules.list('/work')).toMatchObject([{ pattern: 'make', title: 'title' }]);
    await store.delete('b');
    await store.create('b', '/work', 'again');
    expect(await store.rules.list('/work')).toEqual([]);
    expect(await store.eventsAfter('b', 0)).toEqual([]);
  });

  test('letters keep their order, and leave with the write that they caused', async () => {
    const store = await newPlace()();
    const lease = await fill(store, 'c', said('a'));
    vi.setSystemTime(Date.now());
    onTestFinished(() => vi.useRealTimers());
    const ids = [];
    for (const body of 'qwertyui') ids.push(await store.inbox.post('c', body));
    expect((await store.inbox.letters('c')).map(({ body }) => body).join('')).toBe('qwertyui');
    expect(await store.overview().withLetters()).toEqual(new Set(['c']));
    await store.overview().dropLettersOlderThan(60_000);
    await store.append(lease, said('a', 'q'), ids.slice(0, -1));
    expect(await store.inbox.letters('c')).toMatchObject([{ body: 'i' }]);
  });

  test('no owner reaches another, however alike their names', async () => {
    const root = await newPlace()();
    const ann = root.of('Ann');
    const lease = await fill(ann, 'c', said('mine'));
    const letter = await ann.inbox.post('c', 'mine');
    await ann.rules.add('/work', null, 'run_command', ['make']);
    const entry = await ann.get('c');
    for (const other of ['ann', 'Ann ', 'Änn'].map((owner) => root.of(owner))) {
      await other.create('c', '/work', 'theirs');
      await other.rename('c', 'theirs');
      await other.releaseLease(lease);
      await other.delete('c');
      await expect(other.append(lease, said('a', 'b'), [letter])).rejects.toThrow('taken over');
      const copy = { id: 'd', source: entry, events: [], isVersion: true };
      await expect(other.copy(copy)).rejects.toThrow('no such conversation');
      expect(await other.inbox.post('c', 'theirs')).toBeUndefined();
      expect(await other.get('c')).toBeUndefined();
      expect(await other.list(undefined, { limit: 9 })).toEqual([]);
      expect(await other.eventsAfter('c', 0)).toEqual([]);
      expect(await other.inbox.letters('c')).toEqual([]);
      expect(await other.rules.list('/work')).toEqual([]);
    }
    expect(await ann.get('c')).toEqual(entry);
    expect(await ann.inbox.letters('c')).toHaveLength(1);
    await ann.renewLease(lease);
    await ann.releaseLease(lease);
    expect(await root.of('ann').takeLease('c')).toBeUndefined();
    const newsFor = (owner) => root.overview().news([{ owner, id: 'c', seq: 0 }]);
    expect((await newsFor('ann')).size).toBe(0);
    const news = await newsFor('Ann');
    expect(news).toEqual(new Map([[keyOf({ owner: 'Ann', id: 'c' }), said('mine')]]));
  });

  test('memories are kept for each owner', async () => {
    const root = await newPlace()();
    const scope = { kind: 'workspace', folder: '/work' };
    const memory = {
      id: 'm',
      kind: 'fact',
      scope,
      topic: '',
      text: '用 pnpm 🧗',
      detail: {},
      author: 'user',
      conversation: 'c',
      at: Date.now(),
      worked: 0,
      failed: 0,
    };
    const { memories } = root.of('Ann');
    const rows = await memories.rows();
    await rows.put(memory);
    await rows.put({ ...memory, id: 'n', author: 'model' });
    await rows.put(memory);
    await rows.lessons.put({ memory: 'm', conversation: 'c', turn: 3, outcome: 'worked' });
    await rows.lessons.rate('c', 3, 'up');
    expect(await rows.get('m')).toEqual(memory);
    expect(await rows.lessons.about('m')).toMatchObject([{ outcome: 'worked', thumb: 'up' }]);
    expect(await rows.surplus(scope, 1)).toEqual(['n']);
    expect(await rows.titles()).toEqual(new Map());
    expect(await memories.checksum([scope])).toBeGreaterThan(0);
    expect(await root.of('ann').memories.checksum([scope])).toBe(0);
    expect(await (await root.of('ann').memories.rows()).remove(['m'])).toBe(0);
    expect(await rows.remove(['m', 'n'])).toBe(2);
  });

  describe.runIf(start)('as a server', () => {
    test('a commit whose answer is lost is stored once', async () => {
      const relay = await losingRelay(server.url);
      const store = await newPlace()({ url: relay.url });
      const lease = await fill(store, 'c', said('a'));
      relay.armed = true;
      await store.append(lease, said('a', 'b').slice(1));
      expect(relay.lost).toBe(1);
      expect(await store.eventsAfter('c', 0)).toEqual(said('a', 'b'));
    });

    test('neither a clock that is ahead nor a pid that is not here ends a lease', async () => {
      const instance = newPlace();
      const store = await instance();
      const { holder } = await fill(store, 'c', said('a'));
      const twin = holder.replace(/ \d+ /, ' 99999999 ');
      await server.sql(`UPDATE ${instance.prefix}conversations SET lease_holder = '${twin}'`);
      vi.setSystemTime(Date.now() + 3_600_000);
      onTestFinished(() => vi.useRealTimers());
      expect(await store.takeLease('c')).toBeUndefined();
    });

    test('a schema is made, and a newer format is refused', async () => {
      const options = { url: server.url, schema: 'team', prefix: '' };
      await fill(await open(tempFolder(), options), 'c', said('a'));
      expect(await server.sql('SELECT version FROM team.format')).toEqual([{ version: FORMAT }]);
      await server.sql('UPDATE team.format SET version = 999');
      await expect(Store.open(tempFolder(), options)).rejects.toThrow('newer Belay');
    });

    test('a table of another program is left alone', async () => {
      const instance = newPlace();
      await server.sql(`CREATE TABLE ${instance.prefix}events (theirs int)`);
      await expect(instance()).rejects.toThrow(/events" (is taken|already exists)/);
      await expect(instance()).rejects.toThrow(/events" (is taken|already exists)/);
    });

    test.runIf(kind === 'MariaDB')('a migration that was cut off goes on', async () => {
      const instance = newPlace();
      const { prefix } = instance;
      await instance();
      await server.sql(`UPDATE ${prefix}format SET version = 0; DROP TABLE ${prefix}inbox`);
      const store = await instance();
      await fill(store, 'c', said('a'));
      expect(await store.inbox.post('c', 'b')).toBeDefined();
      expect(await server.sql(`SELECT salt FROM ${prefix}installation`)).toHaveLength(1);
    });

    test('no message has the password', async () => {
      const encoded = encodeURIComponent(PASSWORD);
      const faults = [
        [`${encoded}hunter2`, /cannot be used.*(authentication failed|Access denied)/],
        ['12/hunter2', /URL cannot be read/],
        ['hunter2#', /URL cannot be read/],
      ];
      for (const [password, message] of faults) {
        const url = server.url.replace(encoded, password);
        const error = await Store.open(tempFolder(), { url }).catch((thrown) => thrown);
        expect(error.message).toMatch(message);
        expect(error.stack + JSON.stringify(error.problem)).not.toContain('hunter2');
      }
    });
  });
});
