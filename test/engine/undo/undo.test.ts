import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { changesByFile } from '../../../src/engine/conversation/changed-files.ts';
import { Transcript } from '../../../src/engine/conversation/transcript.ts';
import { diskFiles } from '../../../src/engine/sources/files/disk.ts';
import { command, edit, read, toolMessages } from '../../rigs/engine.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';
import { move, outcomes, project, remove, write } from './project.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

test('after a restart, every byte, mode and link comes back, and twice does no harm', async () => {
  const files = {
    'gbk.txt': iconv.encode('名字 = 配置文件\r\nrest\r\n', 'gbk'),
    'utf16.txt': Buffer.from('\uFEFF名字\nrest\n', 'utf16le'),
    'bom mixed.txt': '\uFEFFa\r\n名字\nc\rd',
    'run.sh': 'echo 名字\n',
    'old/图片.png': Buffer.from([0x89, 0, 0xff, 1]),
  };
  const { turn, at, snapshot, belay, openWindow, chat } = await project(files);
  fs.chmodSync(at('run.sh'), 0o751);
  fs.mkdirSync(at('old/empty'), { mode: 0o700 });
  fs.symlinkSync('run.sh', at('link'));
  fs.symlinkSync('../nowhere', at('old/dangling'));
  const start = snapshot();
  const span = await turn(
    edit('gbk.txt', '名字 = 配置文件', 'ascii'),
    edit('utf16.txt', '名字', 'name'),
    edit('bom mixed.txt', '名字\nc\n', ''),
    edit('link', '名字', 'name'),
    remove('run.sh'),
    remove('old'),
    write('new/deep/a.txt', '\uFEFFnew\n'),
  );
  expect(chat.all('result').map(({ success }) => success)).not.toContain(false);
  await belay.close();

  const { belay: restarted } = await openWindow();
  const first = await restarted.undo(chat.id, span);
  expect(first.files.map(({ outcome }) => outcome)).toEqual(Array(7).fill('undone'));
  expect(snapshot()).toEqual(start);

  fs.writeFileSync(at('gbk.txt'), 'ascii\r\nrest\r\n');
  const later = snapshot();
  const second = await restarted.undo(chat.id, span);
  expect(second.files.map(({ outcome }) => outcome)).toEqual(Array(7).fill('already'));
  expect(snapshot()).toEqual(later);
});

describe('later changes', () => {
  test('are merged, also where the user has taken back a part, and what was there is kept', async () => {
    const mixed = LINES.replace('two\n', 'two\r\n');
    const { turn, undo, put, text, conversations, chat } = await project({ a: mixed });
    const span = await turn(edit('a', 'two\n', ''), edit('a', 'five', '5'));
    const theirs = text('a').replace('5', 'five').replace('seven', 'mine');
    put('a', theirs);
    const [{ outcome, kept }] = (await undo(span)).files;
    expect([outcome, text('a')]).toEqual(['merged', mixed.replace('seven', 'mine')]);
    expect(await conversations.attachment(chat.id, kept)).toBe(theirs);
  });

  test('of line endings or of the encoding stay', async () => {
    const gbk = iconv.encode('配置文件\n\nb\n', 'gbk');
    const { turn, undo, put, text } = await project({ a: LINES, gbk });
    const span = await turn(edit('a', 'two', '2'), edit('gbk', 'b', '名字'));
    put('a', text('a').replaceAll('\n', '\r\n'));
    put('gbk', '配置文件\n\n名字\n');
    await undo(span);
    expect([text('a'), text('gbk')]).toEqual([LINES.replaceAll('\n', '\r\n'), '配置文件\n\nb\n']);
  });

  test('that are not saved are merged, and keep a new file from going', async () => {
    const typed = new Map();
    const files = {
      ...diskFiles,
      read: async (path) => {
        const content = await diskFiles.read(path);
        return content && { ...content, unsaved: typed.get(path) };
      },
    };
    const { turn, undo, at, text, openWindow, chat } = await project({ a: LINES });
    const span = await turn(edit('a', 'two', '2'), write('b', 'new\n'));
    typed.set(at('a'), `${text('a')}typed\n`).set(at('b'), 'new\ntyped\n');
    const { belay } = await openWindow({ files });
    expect(outcomes(await belay.undo(chat.id, span))).toEqual({ a: 'merged', b: 'undo-changed' });
    expect([text('a'), text('b')]).toEqual([`${LINES}typed\n`, 'new\n']);
    expect(outcomes(await undo(span))).toEqual({ a: 'already', b: 'undone' });
  });

  test('in the same lines leave all of that file alone, and the others are undone', async () => {
    const { turn, undo, put, text, snapshot } = await project({ a: LINES, b: LINES });
    const span = await turn(
      edit('a', 'two', '2'),
      move('a', 'c'),
      edit('c', 'six', '6'),
      edit('b', 'two', '2'),
    );
    const after = text('c');
    put('c', after.replace('2', 'mine'));
    const report = await undo(span);
    expect(outcomes(report)).toEqual({ c: 'undo-overlaps', b: 'undone' });
    expect(report.files[0].texts).toEqual({ before: LINES, after, current: text('c') });
    expect([Object.keys(snapshot()), text('b')]).toEqual([['b', 'c'], LINES]);
    expect(text('c')).toBe(after.replace('2', 'mine'));
  });

  test('are never overwritten, followed through a link, or removed with a folder', async () => {
    const { turn, undo, put, at, snapshot } = await project({ a: 'a', b: 'b', 'd/e': 'e', f: 'f' });
    const span = await turn(
      remove('a'),
      move('b', 'c'),
      edit('d/e', 'e', 'E'),
      edit('f', 'f', 'F'),
      write('new/g', 'g'),
    );
    for (const name of ['a', 'b', 'new/mine']) put(name, 'mine');
    fs.renameSync(at('d'), at('elsewhere'));
    fs.symlinkSync('elsewhere', at('d'));
    fs.rmSync(at('f'));
    const { 'new/g': _, ...rest } = snapshot();
    expect(outcomes(await undo(span))).toEqual({
      a: 'undo-taken',
      c: 'undo-taken',
      'd/e': 'undo-link',
      f: 'undo-gone',
      'new/g': 'undone',
    });
    expect(snapshot()).toEqual(rest);
  });

  test('of later turns stay, and turns can be undone in any order', async () => {
    const { turn, undo, text, snapshot } = await project({ a: LINES, x: LINES });
    const start = snapshot();
    const first = await turn(edit('a', 'two', '2'), move('x', 'y'));
    const second = await turn(move('a', 'b'), edit('b', 'six', '6'), edit('y', 'six', '6'));
    expect(outcomes(await undo(first))).toEqual({ a: 'merged', y: 'undone' });
    expect([text('b'), text('x')]).toEqual(Array(2).fill(LINES.replace('six', '6')));
    await undo(second);
    expect(snapshot()).toEqual(start);

    const third = await turn(edit('a', 'two', '2'));
    await turn(remove('a'));
    expect(outcomes(await undo(third))).toEqual({ a: 'undo-later-turn' });
    await undo({ since: second.turn + 1 });
    expect(snapshot()).toEqual(start);
  });
});

test('a turn lists each file once with its net lines, and one of them can be undone', async () => {
  const files = { a: LINES, 'd/x': 'x\n', 'd/y': 'y\n' };
  const { turn, undo, chat, belay, snapshot } = await project(files);
  const span = await turn(
    edit('a', 'two', '2'),
    move('a', 'b'),
    edit('b', '2', 'II'),
    edit('d/x', 'x', 'x\nmore'),
    remove('d'),
    write('brief', 'x'),
    remove('brief'),
    command('ls'),
    command('npm install'),
  );
  const ending = () => new Transcript({ events: chat.events, hasEarlier: false }).rows.at(-1);
  const listed = changesByFile(ending().changes);
  expect(listed).toMatchObject([
    { status: 'moved', label: 'b', from: { label: 'a' }, added: 1, removed: 1 },
    { status: 'deleted', label: 'd/x', added: 0, removed: 1 },
    { status: 'deleted', label: 'd/y', added: 0, removed: 1 },
  ]);
  expect(ending().lasting).toMatchObject([{ tool: 'run_command', target: 'npm install' }]);
  const { lasting } = ending();
  expect(await belay.previewUndo(chat.id, span)).toEqual({ files: listed, lasting });

  const report = await undo({ ...span, file: listed[1].id });
  expect([outcomes(report), report.lasting]).toEqual([{ 'd/x': 'undone' }, lasting]);
  expect(Object.keys(snapshot())).toEqual(['b', 'd', 'd/x']);
  await chat.next('undone');
  const marks = changesByFile(ending().changes).map(({ undone }) => undone);
  expect(marks).toEqual([undefined, true, undefined]);
});

test('files that have traded places, also with a folder, return', async () => {
  const { turn, undo, snapshot } = await project({ a: 'a', b: 'b', c: 'c', 'd/e': 'e', f: 'f' });
  const start = snapshot();
  const ring = [move('a', 't'), move('b', 'a'), move('c', 'b'), move('t', 'c')];
  const span = await turn(...ring, remove('d'), write('d', 'file'), remove('f'), write('f/g', 'g'));
  await undo(span);
  expect(snapshot()).toEqual(start);
});

test('the model is told, and must read again before it overwrites', async () => {
  const { turn, undo, model, text } = await project({ a: LINES });
  await turn(read('a'));
  await undo(await turn(remove('a'), command('npm install')));
  await turn(write('a', 'blind'));
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/a is back.*commands.*not undone/);
  expect(toolMessages(model).at(-1)).toContain('Read all of it first');
  expect(text('a')).toBe(LINES);
});

test('nothing is undone while a turn waits in any window, and two undos take turns', async () => {
  const { turn, undo, chat, model, openWindow, text } = await project({ a: LINES });
  const span = await turn(edit('a', 'two', '2'));
  const { belay: other } = await openWindow();
  model.script({ calls: [edit('a', 'six', '6')] });
  await chat.send('more');
  await chat.next('approval');
  await expect(other.undo(chat.id, span)).rejects.toMatchObject({ problem: { code: 'busy' } });
  await chat.stop();
  await chat.next('done');
  const both = await Promise.all([undo(span), other.undo(chat.id, span)]);
  expect(both.map((report) => outcomes(report).a).sort()).toEqual(['already', 'undone']);
  expect(text('a')).toBe(LINES);
});

test('.git, a version that is gone and a file that cannot be written each say why', async () => {
  const files = { '.git/info/exclude': 'x\n', a: 'a\n', b: 'b\n', c: 'c\n' };
  const { turn, undo, home, chat, at, snapshot } = await project(files);
  const span = await turn(
    edit('.git/info/exclude', 'x', 'y'),
    remove('a'),
    edit('c', 'c', 'C'),
    move('c', 'd'),
  );
  fs.rmSync(join(home, 'attachments', chat.id, chat.all('result')[1].data.entries[0].bytes));
  fs.chmodSync(at('d'), 0o444);
  const before = snapshot();
  expect(outcomes(await undo(span))).toEqual({
    '.git/info/exclude': 'undo-git',
    a: 'undo-not-kept',
    d: 'undo-failed',
  });
  expect(snapshot()).toEqual(before);
});

test('a move between two workspace folders goes back, and the namesake is untouched', async () => {
  const root = tempFolder({ 'web/src/a.ts': 'web', 'api/src/a.ts': 'api' });
  fs.symlinkSync('api', join(root, 'linked'));
  const folders = () => [join(root, 'web'), join(root, 'linked')];
  const { turn, undo } = await project({}, { folders });
  const span = await turn(move('linked/src/a.ts', 'web/lib/a.ts'));
  expect(outcomes(await undo(span))).toEqual({ 'web/lib/a.ts': 'undone' });
  const texts = ['web', 'api'].map((name) => fs.readFileSync(join(root, name, 'src/a.ts'), 'utf8'));
  expect([texts, fs.readdirSync(join(root, 'web'))]).toEqual([['web', 'api'], ['src']]);
});

describe('whatever the turns did', () => {
  const RUNS = { numRuns: 15 };
  const content = (name) => `head\r\n${name}\nmiddle\n\ntail\n`;
  const file = fc.constantFrom('a', 'b', 'd/a', 'd/e/b', 'f/a');
  const folder = fc.constantFrom('d', 'f', 'd/e');
  const call = fc.oneof(
    fc.tuple(file, fc.nat(9)).map(([path, n]) => edit(path, 'head', `head\n中 ${n}`)),
    file.map((path) => write(path, content('new'))),
    fc.tuple(file, file).map(([from, to]) => move(from, to)),
    fc.tuple(folder, folder).map(([from, to]) => move(from, to)),
    fc.oneof(file, folder).map(remove),
  );
  const turns = fc.array(fc.array(call, { minLength: 1, maxLength: 8, size: 'max' }), {
    minLength: 1,
    maxLength: 3,
  });

  /** Starts afresh, and resolves to each turn's span with the files that it found. */
  async function play(rig, script) {
    for (const name of fs.readdirSync(rig.folder)) fs.rmSync(rig.at(name), { recursive: true });
    writeFiles(rig.folder, { a: content('a'), 'd/a': content('da'), 'd/e/b': content('deb') });
    fs.chmodSync(rig.at('d/a'), 0o700);
    fs.chmodSync(rig.at('d/e'), 0o750);
    rig.chat = await rig.open();
    const played = [];
    for (const calls of script) {
      played.push({ found: rig.snapshot(), span: await rig.turn(...calls) });
    }
    return played;
  }

  test('undoing them, one by one or at once, gives back what was there', async () => {
    const rig = await project({});
    const property = fc.asyncProperty(turns, fc.nat(2), async (script, singly) => {
      const played = await play(rig, script);
      for (const { found, span } of played.toReversed().slice(0, singly)) {
        await rig.undo(span);
        expect(rig.snapshot()).toEqual(found);
      }
      const { files } = await rig.undo({ since: 1 });
      expect(files.filter(({ reason }) => reason)).toEqual([]);
      expect(rig.snapshot()).toEqual(played[0].found);
    });
    await fc.assert(property, RUNS);
  });

  test('no order of undos loses a line that the user has added since', async () => {
    const rig = await project({});
    const marks = fc.uniqueArray(fc.tuple(file, fc.constantFrom('head', 'tail')), {
      selector: ([name]) => name,
      minLength: 1,
    });
    const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
    const property = fc.asyncProperty(turns, marks, order, async (script, marked, indexes) => {
      const played = await play(rig, script);
      for (const [name, line] of marked) {
        const text = fs.existsSync(rig.at(name)) ? rig.text(name) : `${line}\n`;
        writeFiles(rig.folder, { [name]: text.replace(line, `${line}\n<${name}>`) });
      }
      for (const index of indexes) if (played[index]) await rig.undo(played[index].span);
      const found = Object.values(rig.snapshot()).join().match(/<.*?>/g);
      expect(found?.sort()).toEqual(marked.map(([name]) => `<${name}>`).sort());
    });
    await fc.assert(property, RUNS);
  });
});
