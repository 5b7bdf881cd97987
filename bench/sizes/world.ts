// What one case runs in: a home, a workspace and a scripted model of its own.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOCAL_OWNER } from '../../src/engine/store/store.ts';
import { writeFiles } from '../../test/rigs/folders.ts';
import { MODEL, startScriptedModel } from '../../test/rigs/scripted-model.ts';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

export async function makeWorld(owner = LOCAL_OWNER) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'belay-bench-')));
  const [userHome, home, folder] = ['user', 'belay', '工作 区'].map((name) => join(root, name));
  for (const path of [userHome, home, folder]) mkdirSync(path);
  const model = await startScriptedModel();
  const endings = [model.close];
  const config = { safety: 'permissive', maxRounds: 1000, contextTokens: 1_000_000 };

  const world = {
    owner,
    userHome,
    home,
    folder,
    model,
    env: {
      PATH: process.env.PATH,
      HOME: userHome,
      BELAY_HOME: home,
      BELAY_BASE_URL: model.url,
      BELAY_MODEL: MODEL,
    },
    write: (files) => writeFiles(folder, files),
    writeInHome: (files) => writeFiles(home, files),
    configure(more) {
      world.writeInHome({ 'config.json': JSON.stringify(Object.assign(config, more)) });
    },
    onEnd: (ending) => endings.unshift(ending),
    async end() {
      for (const ending of endings) await ending();
      rmSync(root, { recursive: true, force: true });
    },
  };
  world.configure({});
  return world;
}
