import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { which } from '../../../../../scripts/programs.mjs';
import { canIsolate } from '../../../../rigs/sshd.ts';
import { edit, read, startHost, write } from './host.ts';

const GRANT = () => ({ approved: true, readAsRoot: true });

async function start(sudo = 'password') {
  const signIn = { askSecret: async () => 'hunter-two', trustKeys: async () => false };
  const rig = await startHost({ account: { password: 'hunter-two', sudo } }, { signIn });
  const log = rig.at('../sudo.log');
  fs.mkdirSync(rig.at('closed'), { mode: 0o700 });
  return { ...rig, sudoLog: () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '') };
}

describe.runIf(canIsolate && which('sudo'))('a file of root', () => {
  test('that anyone can read is edited through sudo, once that is approved', async () => {
    const { put, change, text, traits, names, sudoLog } = await start();
    const name = `etc/配置 '$(id)'.conf`;
    put(name, 'one\n');
    const { code, offersRoot } = await change(
      name,
      'one',
      'fresh',
      () => void expect(sudoLog()).toBe(''),
    );
    expect([code, offersRoot]).toEqual(['edits-as-root', undefined]);
    expect(text(name)).toBe('fresh\n');
    expect(traits(name)).toEqual({ mode: 0o644, uid: 0, gid: 0 });
    expect(names('etc')).toHaveLength(1);
    expect(sudoLog()).toContain('USER=root');
    expect(sudoLog()).not.toContain('fresh');
  });

  test('that only root can read is left alone until a read is approved', async () => {
    const { put, asked, unasked, text, traits, sudoLog } = await start();
    put('a', 'one\r\nlast');
    await unasked(read('a'));
    put('a', 'one\r\nlast', { mode: 0o440 });
    expect(await unasked(edit('a', 'one', 'two'))).toContain('with read_file');
    expect(await unasked(write('a', 'two'))).toContain('with read_file');
    const reading = await asked(read('a'), () => void expect(sudoLog()).toBe(''));
    expect(reading).toMatchObject({ code: 'reads-as-root', told: 'one\nlast' });
    expect((await asked(edit('a', 'one', 'two'))).code).toBe('edits-as-root');
    expect([text('a'), traits('a')]).toEqual(['two\r\nlast', { mode: 0o440, uid: 0, gid: 0 }]);
  });

  test('the grant covers reads, but no write, credential file or link to one', async () => {
    const { at, put, asked, unasked } = await start();
    put('closed/a', 'one\n');
    fs.symlinkSync(put('closed/.env', 'A=b\n'), at('closed/link'));
    expect((await asked(read('closed/a'), GRANT)).offersRoot).toBe(true);
    expect(await unasked(read('closed/a'))).toBe('one\n');
    expect(await unasked(read('closed/none'))).toContain('does not exist');
    expect(await unasked(read('closed/link'))).toContain(`is a link to ${at('closed/.env')}.`);
    expect((await asked(read('closed/.env'))).code).toBe('reads-credentials-as-root');
    expect((await asked(edit('closed/a', 'one', 'two'))).code).toBe('edits-as-root');
  });

  test('is created in a closed folder, but one that is there unseen is not replaced', async () => {
    const { put, asked, text, sudoLog } = await start();
    await asked(write('closed/new/a', 'one\n'), () => void expect(sudoLog()).toBe(''));
    expect(text('closed/new/a')).toBe('one\n');
    put('closed/b', 'theirs\n');
    expect((await asked(write('closed/b', 'mine\n'))).told).toContain('Nothing was written');
    expect(text('closed/b')).toBe('theirs\n');
  });

  test('is left as it was when sudo refuses', async () => {
    const { put, change, text } = await start(`NOPASSWD: ${which('id')}`);
    put('etc/a', 'one\n');
    const { told } = await change('etc/a', 'one', 'two');
    expect(told).toMatch(/was not written.*not allowed to execute '\S*sh$/s);
    expect(text('etc/a')).toBe('one\n');
  });
});
