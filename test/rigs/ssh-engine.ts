// The engine with real SSH hosts, all of them picked.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEngine, toolMessages } from './engine.ts';
import { startHosts } from './sshd.ts';

export const ssh = (command, hosts = ['*'], more = {}) => [
  'ssh_execute',
  { hosts, command, ...more },
];

/** `hostOptions` are those of `startHosts`, and the rest those of `startEngine`. */
export async function startOnHosts(aliases, { hostOptions, pick = aliases, ...options } = {}) {
  const hosts = await startHosts(aliases, hostOptions);
  const engine = await startEngine(options);
  const targets = await engine.belay.hosts.pick(pick);
  const { chat, model } = engine;
  return {
    ...engine,
    hosts,
    /** Has the model make these calls in a new turn. */
    async begin(...calls) {
      model.script({ calls }, { text: 'Done.' });
      await chat.send('go', { targets, deliberate: true });
    },
    /** What the model was told by the last call, once the turn is over. */
    async told(watched = chat) {
      await watched.next('done');
      return toolMessages(model).at(-1);
    },
    put: (index, name, text) => writeFileSync(join(hosts[index].folder, name), text),
    having: (name) =>
      hosts.filter(({ folder }) => existsSync(join(folder, name))).map(({ alias }) => alias),
  };
}
