import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Secrets } from '../../../../src/engine/safety/secrets/secrets.ts';
import { diskFiles } from '../../../../src/engine/sources/files/disk.ts';
import { bodyLines, privateKey, TOKENS } from '../../safety/secrets/samples.ts';
import { workspace } from '../workspace.ts';

const REAL = 'hunter22';
const MASK = new Secrets('salt').maskOf(REAL);
const CONFIG = `host: db\npassword: ${REAL}\nport: 1\n`;
const project = (files, overrides) => workspace({ 'app.yml': CONFIG, ...files }, overrides);
const edits = (old, next, all) => ({ path: 'app.yml', edits: [{ old, new: next, all }] });
const advice = (work) => work.then(() => 'accepted', String);

describe('reading', () => {
  test('no page shows part of a secret, and line numbers stay true', async () => {
    const key = privateKey('PRIVATE KEY', 300, 32);
    const { read } = workspace({ 'a.txt': `password: |\n  ${REAL}\n${key}last\n` });
    expect((await read('a.txt', { offset: 2, limit: 1 })).message).toContain(MASK);
    const { message } = await read('a.txt', { offset: 8 });
    for (const line of bodyLines(key)) expect(message).not.toContain(line);
    expect(message).toContain('last\n\n[Lines 8-18 of 18.]');
  });
});

describe('the real value is kept', () => {
  test.each(['\n', '\r\n'])('by an edit across it, with no read since the start', async (end) => {
    const { edit, text } = project({ 'app.yml': CONFIG.replaceAll('\n', end) });
    await edit('app.yml', `password: ${MASK}\nport: 1`, `port: 2\ndb_password: "${MASK}"`);
    expect(text('app.yml')).toBe(
      `host: db\nport: 2\ndb_password: "${REAL}"\n`.replaceAll('\n', end),
    );
  });

  test('by write_file, also for a key and a value that looks like a pattern', async () => {
    const raw = `password: "a$&b$1c9"\ntoken: ${TOKENS.github}\n${privateKey()}`;
    const { read, write, text } = project({ 'app.yml': raw });
    await write('app.yml', `# new\n${(await read('app.yml')).message}`);
    expect(text('app.yml')).toBe(`# new\n${raw}`);
  });

  test('when "old" is also a part of the mask', async () => {
    const { call, text } = project({ 'app.yml': `${CONFIG}secret: true\n` });
    await call('edit_file', edits('secret', 'hidden', true));
    expect(text('app.yml')).toBe(`${CONFIG}hidden: true\n`);
  });

  test('when the file also holds the text of its mask', async () => {
    const { edit, text } = project({ 'app.yml': `${CONFIG}# ${MASK}\n` });
    await edit('app.yml', `# ${MASK}`, `# see ${MASK}`);
    expect(text('app.yml')).toBe(`${CONFIG}# see ${MASK}\n`);
  });

  test('unless the edit takes it out', async () => {
    const { edit, text } = project();
    await edit('app.yml', MASK, '${DB_PASSWORD}');
    expect(text('app.yml')).toBe(CONFIG.replace(REAL, '${DB_PASSWORD}'));
  });
});

describe('a mask is never written', () => {
  test('into another file, a new file or a name', async () => {
    const { edit, write, text, at } = project({ 'b.yml': 'password:\n' });
    await expect(edit('b.yml', ':', `: ${MASK}`)).rejects.toThrow('no value in this file');
    await expect(write('c.yml', `password: ${MASK}`)).rejects.toThrow('no value in this file');
    await expect(write(MASK, 'text')).rejects.toThrow('named after a mask');
    expect([text('b.yml'), existsSync(at('c.yml'))]).toEqual(['password:\n', false]);
  });

  test.each([MASK.slice(0, -1), MASK.slice(1), MASK.toUpperCase()])('as %s', async (broken) => {
    await expect(project().edit('app.yml', MASK, broken)).rejects.toThrow('Copy masks whole');
  });

  test('for a value that has changed since it was read', async () => {
    const { edit } = project({ 'app.yml': CONFIG.replace(REAL, 'hunter23') });
    await expect(edit('app.yml', 'port: 1', `pwd: ${MASK}`)).rejects.toThrow('as it is now');
  });

  test('but one that the file really holds stays editable', async () => {
    const { edit, text } = workspace({ 'a.md': 'Such as [secret:1a2b3c4d].\n' });
    await edit('a.md', 'as [secret:1a2b3c4d]', 'as `[secret:1a2b3c4d]`');
    expect(text('a.md')).toBe('Such as `[secret:1a2b3c4d]`.\n');
  });
});

describe('an edit reveals nothing', () => {
  test.each([
    ['password:', 'note:'],
    ['port: 1', `port: ${MASK}`],
    [MASK, `\${X} ${MASK}`],
    [MASK, `[secret:00000000]${MASK}`],
    [MASK, `|\n  ${MASK}`],
  ])('by turning %s into %s', async (old, next) => {
    const { edit, text } = project({ 'app.yml': `${CONFIG}# [secret:00000000]\n` });
    const told = await advice(edit('app.yml', old, next));
    expect(told).toContain('no longer be known as a secret');
    expect(text('app.yml')).toContain(CONFIG);
  });

  test('by answering a right guess and a wrong one differently', async () => {
    const { edit } = project();
    const right = await advice(edit('app.yml', 'password: hun', 'x'));
    expect(right).toBe(await advice(edit('app.yml', 'password: abc', 'x')));
    expect(right).toContain(`password: ${MASK}`);
  });

  test('in the patch or the result, while the editor gets the real text', async () => {
    const { prepare, context } = project();
    const { proposal, run, keepsSecrets } = await prepare('edit_file', edits('port: 1', 'port: 2'));
    expect(keepsSecrets).toBe(true);
    expect(proposal.patch).toContain(` password: ${MASK}`);
    expect(JSON.stringify([proposal, await run()])).not.toContain(REAL);
    expect(await context.attachments.read(proposal.before)).toBe(CONFIG);
    expect(await context.attachments.read(proposal.after)).toContain(REAL);
  });

  test('of what the user moved or typed, in review or meanwhile', async () => {
    const { prepare, text, at } = project({ 'app.yml': `${CONFIG}a: 1\n` });
    const { run } = await prepare('edit_file', edits('host: db', 'host: db2'));
    writeFileSync(at('app.yml'), `${CONFIG}a: 1\npwd: swordfish9\n`);
    const edited = `host: ${TOKENS.github}\nlogin: ${REAL}\nport: 1\na: 1\n`;
    const result = JSON.stringify(await run({ edited }));
    expect(result).toContain(`+login: ${MASK}`);
    for (const value of [REAL, TOKENS.github, 'swordfish9']) expect(result).not.toContain(value);
    expect(text('app.yml')).toBe(`${edited}pwd: swordfish9\n`);
  });

  test('through a problem that quotes the value', async () => {
    async function write(change) {
      await diskFiles.write(change);
      change.series.add(change, async () => [`2: unknown "${REAL}"`]);
    }
    const { edit } = project({}, () => ({ files: { ...diskFiles, write } }));
    expect((await edit('app.yml', 'port: 1', 'port: 2')).message).toContain(`unknown "${MASK}"`);
  });
});
