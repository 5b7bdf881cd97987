import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../rigs/cli.ts';
import { edit } from '../rigs/engine.ts';
import { tempFolder, writeFiles } from '../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { canIsolate } from '../rigs/sshd-namespace.ts';
import { draw, WHOLE } from './seeds.ts';

const DISK_KB = 4096;
const OLD = `one\n${'a line that stays\n'.repeat(4000)}`;
const NEW = OLD.replace('one', 'two');

/** A small disk in a private mount namespace. `outside` is where this process sees it. */
async function smallDisk() {
  const inside = tempFolder();
  const script = `mount -t tmpfs -o size=${DISK_KB}k none "$0"; echo; read _`;
  const holder = spawn('unshare', ['-m', 'sh', '-ec', script, inside]);
  onTestFinished(() => holder.kill());
  await once(holder.stdout, 'data');
  const outside = `/proc/${holder.pid}/root${inside}`;
  const ballast = join(outside, 'ballast');
  return {
    inside,
    outside,
    enter: ['-t', String(holder.pid), '-m', `--wd=${outside}/work`],
    leave(kb) {
      const { bavail, bsize } = fs.statfsSync(outside);
      fs.writeFileSync(ballast, Buffer.alloc(bavail * bsize - kb * 1024));
    },
    free: () => fs.rmSync(ballast),
  };
}

async function projectOn(disk) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  writeFiles(disk.outside, { 'work/a.txt': OLD });
  const BELAY_HOME = join(disk.inside, 'home');
  const env = { ...process.env, BELAY_HOME, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };

  async function run(...args) {
    const command = [process.execPath, CLI, 'run', '--json', '--safety=permissive', ...args];
    const stdio = ['ignore', 'pipe', 'pipe'];
    const child = spawn('nsenter', [...disk.enter, ...command], { env, stdio });
    onTestFinished(() => child.kill('SIGKILL'));
    const ending = [text(child.stdout), text(child.stderr), once(child, 'close')];
    const [stdout, stderr, [code]] = await Promise.all(ending);
    return { code, stdout, stderr };
  }
  return { model, run };
}

test.runIf(canIsolate)(
  'a disk that fills up in a turn is named as the cause, and nothing is lost',
  { timeout: 600_000 },
  async () => {
    const disk = await smallDisk();
    const { model, run } = await projectOn(disk);
    const file = join(disk.outside, 'work/a.txt');
    model.script({ text: 'Noted.' });
    const first = await run('The first message.');
    const { conversation } = JSON.parse(first.stdout.split('\n')[0]);
    const rooms = WHOLE ? [0, ...(await draw(fc.nat(130), 20)).map((pages) => pages * 4)] : [160];

    for (const kb of rooms) {
      fs.writeFileSync(file, OLD);
      disk.leave(kb);
      model.script({ calls: [edit('a.txt', 'one\n', 'two\n')] }, { text: 'Done.' });
      const { code, stdout, stderr } = await run('--resume', conversation, `Edit it, ${kb}.`);
      const label = `with ${kb} KB left: ${stderr}`;
      const now = fs.readFileSync(file, 'utf8');
      expect([OLD, NEW].includes(now), label).toBe(true);
      expect(fs.readdirSync(join(disk.outside, 'work')), label).toEqual(['a.txt']);
      expect(stderr, label).not.toMatch(/^\s+at /m);
      if (code !== 0 || now === OLD) expect(stdout + stderr, label).toMatch(/no space|is full/i);

      disk.free();
      model.clear();
      model.script({ text: 'Yes.' });
      expect((await run('--resume', conversation, 'Better?')).code, label).toBe(0);
      expect(JSON.stringify(model.requests.at(-1))).toContain('The first message.');
    }
    expect(model.refusals).toEqual([]);
  },
);

test('settings that no longer fit on the disk stay as they were', () => {
  const old = JSON.stringify({ model: 'x'.repeat(20_000) });
  const cwd = tempFolder({ 'config.json': old });
  const script = `
    process.on('SIGXFSZ', () => {});
    const { setInFile } = await import('${new URL('../../src/engine/config/edit.ts', import.meta.url)}');
    setInFile('config.json', ['safety'], 'strict');`;
  const node = [
    process.execPath,
    '--experimental-strip-types',
    '--input-type=module',
    '-e',
    script,
  ];
  // As on a full disk, a write past this limit is a short one, and only the next fails.
  const { stderr } = spawnSync('bash', ['-c', 'ulimit -f 8; exec "$@"', '-', ...node], { cwd });
  expect(fs.readFileSync(join(cwd, 'config.json'), 'utf8').length).toBe(old.length);
  expect(String(stderr)).toContain('EFBIG');
  expect(fs.readdirSync(cwd)).toEqual(['config.json']);
});
