// The real engine and store, on the strict services.
import { expect, test } from 'vitest';
import { read, startEngine } from '../../rigs/engine.ts';
import { PIXEL } from '../../rigs/services/contract.ts';
import { serve, SERVICES } from '../../rigs/services/services.ts';

const PROVIDERS = Object.keys(SERVICES);
const SIGNING = PROVIDERS.filter((name) => !SERVICES[name].lacks?.includes('signatures'));

async function engineOn(providers) {
  const services = {};
  const models = {};
  const keys = new Map();
  for (const name of providers) {
    services[name] = await serve(name);
    const { apiKey, ...settings } = services[name].spec;
    models[name] = { ...settings, reasoning: 'on' };
    keys.set(settings.baseUrl, apiKey);
  }
  let turns = 0;

  /** A turn of two rounds, in which the model thinks and reads two files. */
  async function turn(chat, name, options) {
    const n = ++turns;
    // Moonshot's ids, which Anthropic would refuse.
    const calls = ['a', 'b'].map((path, index) => [...read(path), `functions.read:${n}${index}`]);
    services[name].script(
      { reasoning: '先读文件', calls },
      { reasoning: 'So.', text: `Answer ${n}.` },
    );
    const done = await chat.turn(`Question ${n}`, { choice: { model: name }, ...options });
    expect(done).toMatchObject({ reason: 'finished' });
    expect(services[name].refusals).toEqual([]);
    return services[name].seen();
  }

  const long = Array.from({ length: 400 }, (_, line) => `line ${line} of a long file`).join('\n');
  const files = { a: 'alpha', b: '', long };
  const apiKey = async (url) => keys.get(url);
  return { ...(await startEngine({ files, settings: { models }, apiKey })), services, turn };
}

test.each(PROVIDERS)('a conversation goes from %s to each service and back', async (home) => {
  const { chat, turn } = await engineOn(PROVIDERS);
  let seen = await turn(chat, home, { attached: [{ label: 'dot.png', image: PIXEL }] });
  const others = PROVIDERS.slice(PROVIDERS.indexOf(home) + 1);
  for (const away of others) {
    await turn(chat, away);
    seen = await turn(chat, home);
  }
  const answers = seen.messages.filter(({ text }) => text.startsWith('Answer'));
  expect(answers).toHaveLength(others.length * 2);
  expect(seen.messages[0].images).toEqual([PIXEL.base64]);
});

test.each(SIGNING)('%s gets its signed reasoning back after a reload', async (name) => {
  const { chat, belay, openWindow, turn } = await engineOn([name]);
  await turn(chat, name);
  await belay.close();
  const again = await (await openWindow()).open(chat.id);
  await again.next('done');
  // Gemini signs calls only.
  expect((await turn(again, name)).signed).toBe(name === 'gemini' ? 2 : 3);
});

test.each(['openai', 'anthropic'])('%s goes on from a reply that was stopped', async (name) => {
  const { chat, services, turn } = await engineOn([name]);
  await turn(chat, name);
  services[name].script({ reasoning: 'Hm.', text: 'Half', hold: new Promise(() => {}) });
  await chat.send('Slowly', { choice: { model: name } });
  await chat.next('text');
  await chat.stop();
  await chat.next('done');
  const { messages, signed } = await turn(chat, name);
  expect(messages.map(({ text }) => text)).toContain('Half');
  expect(signed).toBe(3);
});

test.each(PROVIDERS)('%s takes what is left after an overflow in a tool loop', async (name) => {
  const { chat, services } = await engineOn([name]);
  const step = (path) => ({ reasoning: 'Hm.', calls: [read(path)] });
  const summary = { text: 'The files were read.' };
  services[name].script(
    step('long'),
    step('a'),
    step('b'),
    { fault: 'overflow' },
    summary,
    summary,
  );
  const done = await chat.turn('Read them', { choice: { model: name } });
  expect(done).toMatchObject({ reason: 'finished' });
  expect(JSON.stringify(services[name].body())).not.toContain('line 200');
  expect(services[name].refusals).toEqual([]);
});
