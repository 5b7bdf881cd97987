// A process is killed in the middle of an undo.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { move, outcomes, project, remove } from '../engine/undo/project.ts';
import { edit } from '../rigs/engine.ts';
import { WHOLE } from './seeds.ts';

const FILES = { a: 'a', b: 'b', c: 'c', edited: 'old\n', deleted: 'kept\n' };
const RING = [move('a', 't'), move('b', 'a'), move('c', 'b'), move('t', 'c')];
const CHANGES = [edit('edited', 'old', 'new'), remove('deleted'), ...RING];

async function killUndo({ home, folder, chat }, span, nth) {
  const task = JSON.stringify({ home, folder, conversation: chat.id, span, nth });
  const program = join(import.meta.dirname, 'killed-undo.mjs');
  const child = spawn(process.execPath, ['--no-warnings', program, task], { stdio: 'inherit' });
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
}

// The edit, the deletion, and four steps for the ring.
test.each(WHOLE ? [1, 2, 3, 4, 5, 6] : [5])(
  'an undo that is killed at its rename %i is finished by the next, and leaves nothing over',
  async (nth) => {
    const rig = await project(FILES);
    const start = rig.snapshot();
    const span = await rig.turn(...CHANGES);
    await killUndo(rig, span, nth);
    const ends = Object.values(outcomes(await rig.undo(span)));
    expect(ends.filter((end) => !['undone', 'already'].includes(end))).toEqual([]);
    expect(rig.snapshot()).toEqual(start);
  },
);

test.each(CHANGES.slice(0, WHOLE ? 2 : 1))(
  'the draft of a killed undo goes with the next message (%s)',
  async (...call) => {
    const rig = await project(FILES);
    const span = await rig.turn(call);
    const changed = rig.snapshot();
    await killUndo(rig, span, 1);
    expect(Object.keys(rig.snapshot())).toContainEqual(expect.stringMatching(/^\.belay-.*\.tmp$/));
    await rig.turn();
    expect(rig.snapshot()).toEqual(changed);
  },
);
