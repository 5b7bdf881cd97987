// Commands are only ever rated here. Nothing in this folder starts a shell.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { rateCommand } from '../../../../src/engine/safety/commands/rate.ts';
import { ELSEWHERE } from '../../../../src/engine/safety/elsewhere.ts';
import { localSurroundings } from '../../../../src/engine/sources/files/surroundings.ts';

/** A throw-away home with one project, which has these files. */
export function project(files = []) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'belay-rating-')));
  afterAll(() => rmSync(home, { recursive: true, force: true }));
  const folder = join(home, 'app');
  for (const name of ['src/index.ts', ...files]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), '');
  }
  const surroundings = localSurroundings({
    folders: [folder],
    home,
    belayHome: join(home, '.belay'),
    environment: { PATH: '/usr/bin', USER: 'li' },
  });
  const rate = (command) => rateCommand(command, folder, surroundings);
  return { home, folder, surroundings, rate };
}

export function rateElsewhere(command) {
  return rateCommand(command, ELSEWHERE.home, ELSEWHERE);
}
