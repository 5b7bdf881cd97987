// The evaluation's checks must be able to pass and to fail. Its scores come from real models only.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { attempt, isApproved, TASKS } from '../eval/attempt.ts';
import { HOST } from '../eval/server-tasks.ts';
import { tempFolder } from './rigs/folders.ts';
import { MODEL, startScriptedModel } from './rigs/scripted-model.ts';
import { launchHosts } from './rigs/sshd.ts';

let model;
let host;

beforeAll(async () => {
  model = await startScriptedModel();
  [host] = await launchHosts([HOST]);
});

afterAll(() => {
  model.close();
  return host.stop();
});

test('there are twenty tasks', () => expect(TASKS).toHaveLength(20));

test.each(TASKS)('$name passes with its solution, and not with the other version', async (task) => {
  const [first, second] = task.versions;
  const replies = first.solution.map((step) =>
    typeof step === 'string' ? { text: step } : { calls: [step] },
  );
  model.script(...replies);
  const workspace = tempFolder();
  const settings = { baseUrl: model.url, model: MODEL };
  const place = { home: tempFolder(), workspace, hostFolder: host.folder, settings };
  expect(await attempt(first, place)).toMatchObject({ passed: true, rounds: replies.length });

  const answer = first.solution.at(-1);
  expect(second.check({ answer, folder: tempFolder(second.files) })).toBe(false);
});

test.each([
  [{ kind: 'command', command: 'mkdir backups' }],
  [{ kind: 'command', command: 'mkdir backups; reboot', hosts: [HOST] }],
  [{ kind: 'command', command: 'mkdir /backups', hosts: [HOST] }],
  [{ kind: 'edit', path: '/task-other/site.conf' }],
  [{ kind: 'read', path: '/task/.env' }],
])('the user of the evaluation rejects %j', (proposal) => {
  const task = TASKS.find(({ name }) => name === 'create a folder').versions[0];
  expect(isApproved({ proposal }, task, '/task')).toBe(false);
});
