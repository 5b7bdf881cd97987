import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { startOnHosts } from '../../../../rigs/ssh-engine.ts';

export const read = (path, host = 'web-1') => ['read_file', { host, path }];
export const write = (path, content, host = 'web-1') => ['write_file', { host, path, content }];
export const edit = (path, old, next, host = 'web-1') => [
  'edit_file',
  { host, path, edits: [{ old, new: next }] },
];

export const SFTP_ONLY = { server: ['ForceCommand internal-sftp'] };
export const ACCOUNT_ID = 61234;

/** The engine on `web-1`, and what the tests do to its files behind Belay's back. */
export async function startHost(hostOptions, { aliases = ['web-1'], ...options } = {}) {
  const engine = await startOnHosts(aliases, { hostOptions, ...options });
  const { chat, hosts, model } = engine;
  const [host] = hosts;
  const at = (name) => join(host.folder, name);
  const rig = {
    ...engine,
    host,
    at,
    text: (name) => fs.readFileSync(at(name), 'utf8'),
    names: (folder = '.') => fs.readdirSync(at(folder)).sort(),
    traits(name) {
      const { mode, uid, gid } = fs.statSync(at(name));
      return { mode: mode & 0o7777, uid, gid };
    },
    put(name, content, { mode = 0o644, owner } = {}) {
      fs.mkdirSync(dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), content);
      if (owner) fs.chownSync(at(name), owner, owner);
      fs.chmodSync(at(name), mode);
      return at(name);
    },
    targets: await engine.belay.hosts.pick(aliases),
    async begin(call) {
      model.script({ calls: [call] }, { text: 'Done.' });
      await chat.send('go', { targets: rig.targets, deliberate: true });
    },
    /** What the model is told by a call that must not ask. */
    async unasked(call) {
      const asked = chat.all('approval').length;
      await rig.begin(call);
      const told = await engine.told();
      expect(chat.all('approval')).toHaveLength(asked);
      return told;
    },
    /** `meanwhile` runs while the question waits, and may return the answer. */
    async asked(call, meanwhile = () => {}) {
      await rig.begin(call);
      const approval = await chat.next('approval');
      await chat.answer(approval, (await meanwhile(approval)) ?? undefined);
      return { ...approval, code: approval.rating.reason.code, told: await engine.told() };
    },
    /** Reads the file, and approves an edit of it. */
    async change(path, old, next, meanwhile) {
      await rig.unasked(read(path));
      return rig.asked(edit(path, old, next), meanwhile);
    },
  };
  return rig;
}
