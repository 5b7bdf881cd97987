// Two `belay serve` on one PostgreSQL hold 200 streaming conversations, and one of them is killed.
//   npm run bench team [CONVERSATIONS [FLAGS...]]   Node's flags for the instances, such as --cpu-prof
import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../test/rigs/databases.ts';
import { open } from './http.ts';
import { report } from './measure.ts';
import { assertChecksCanFail, holds } from './team-checks.ts';
import { Client } from './team-client.ts';
import { startBareRelay, startInstances, tokenOf } from './team-processes.ts';
import { startServices, WORD_MS } from './team-services.ts';

const [count = 200, ...nodeFlags] = process.argv.slice(2);
const CONVERSATIONS = Number(count);
const USERS = CONVERSATIONS / 2;
const LEASE_SECONDS = 10;
/** About one turn, so that the kill meets turns in every state. */
const RAMP_MS = 7000;
const STEADY_MS = 14_000;
/** A busy machine may take longer for the run, but is never silent for so long. */
const STUCK_MS = 30_000;

const numbers = Array.from({ length: CONVERSATIONS }, (_, index) => index);
const [postgres, services] = await Promise.all([startPostgres(), startServices()]);
const { wordTimes, askedAt, texts, runs } = services.seen;
// So that an error leaves no server running.
process.on('exit', postgres.remove);

function reportSpread(label, values, unit) {
  const sorted = values.toSorted((a, b) => a - b);
  report(`${label}, median`, sorted[sorted.length >> 1] ?? NaN, unit);
  report('  95th percentile', sorted[Math.floor(sorted.length * 0.95)] ?? NaN, unit);
}

/** How long each word in `text` took from the model. */
function delaysOf(text, at) {
  return [...text.matchAll(/\bw(\d+) /g)].map(([, number]) => at - wordTimes[number]);
}

async function reportBareRelay() {
  const relay = await startBareRelay(services.url);
  const body = { messages: [{ role: 'user', content: 'Task relay' }] };
  const [delays, before] = [[], await relay.usage()];
  async function stream(number) {
    await sleep((2000 * number) / CONVERSATIONS);
    for (let round = 0; round < 2; round++) {
      const response = await open(relay, '/v1/chat/completions', { body });
      for await (const chunk of response) delays.push(...delaysOf(chunk, performance.now()));
    }
  }
  await Promise.all(numbers.map(stream));
  console.log('A bare relay in Node, with as many streams');
  reportSpread('a delta from model to client', delays);
  const { cpuMs } = await relay.usage();
  report('CPU for 1,000 deltas', (1000 * (cpuMs - before.cpuMs)) / delays.length);
  await relay.kill('SIGKILL');
}

/** Of the frames and turns between two times. "Away" is a turn that runs on the other instance. */
function reportLatency(clients, from, to) {
  const isWithin = (time) => time > from && time < to;
  const frames = clients.flatMap((client) => client.frames).filter(({ at }) => isWithin(at));
  const turns = clients.flatMap((client) => client.turns).filter(({ sentAt }) => isWithin(sentAt));
  const ranAt = new Map(runs.map(({ job, at }) => [job, at]));
  for (const isAway of [false, true]) {
    console.log(
      `Turns on ${isAway ? 'the other instance' : "the instance of the client's stream"}`,
    );
    const ofKind = (kind) =>
      frames.filter(({ event, turn }) => event === kind && turn.isAway === isAway);
    const deltas = ofKind('text').flatMap(({ data, at }) => delaysOf(data.text, at));
    reportSpread('a delta from model to client', deltas);
    const asked = turns.filter((turn) => turn.isAway === isAway && askedAt.get(turn.task) < to);
    reportSpread(
      'a message to its first model request',
      asked.map(({ task, sentAt }) => askedAt.get(task) - sentAt),
    );
    const approved = ofKind('approval').filter(({ data }) => ranAt.get(data.call) < to);
    reportSpread(
      'an approval to the run of its tool',
      approved.map(({ data, at }) => ranAt.get(data.call) - at),
    );
  }
}

async function snapshotOf(instances) {
  const usages = await Promise.all(instances.map((instance) => instance.usage()));
  return { usages, at: performance.now(), words: wordTimes.length };
}

function reportUsage(from, to) {
  const spent = to.usages.map(({ cpuMs }, index) => cpuMs - from.usages[index].cpuMs);
  const words = to.words - from.words;
  console.log('Before the kill');
  report('deltas', (1000 * words) / (to.at - from.at), 'a second');
  report(
    'CPU of both for 1,000 deltas, with all else that turns do',
    (1000 * (spent[0] + spent[1])) / words,
  );
  for (const [index, { peakMb }] of to.usages.entries()) {
    report(`instance ${index + 1}, CPU`, (100 * spent[index]) / (to.at - from.at), '% of a core');
    report('  most memory', peakMb, 'MB');
  }
}

/** A turn has been taken over when its log grows again. Logs have the wall clock's time. */
function reportTakeOver(records, clients, killed, killedAt) {
  const killTime = performance.timeOrigin + killedAt;
  const cutOff = records.filter((_, index) => {
    const turn = clients[index].turns.findLast(({ sentAt }) => sentAt < killedAt);
    const last = records[index].log.findLast(({ at }) => at < killTime + 1000);
    return turn?.instance === killed && last?.type !== 'done';
  });
  const waits = cutOff.map(({ log }) => log.find(({ at }) => at > killTime + 1000)?.at - killTime);
  const interrupted = records.flatMap(({ log }) => log).filter(({ cut }) => cut === 'interrupted');
  console.log(`The kill, with the lease shortened from 120 s to ${LEASE_SECONDS} s`);
  report('turns that it cut off', cutOff.length, '');
  report('calls that it cut off', interrupted.length, '');
  reportSpread(
    'from the kill until such a turn goes on',
    waits.map((ms) => ms / 1000),
    's',
  );
}

async function recordsOf(clients, killedAt) {
  const rows = await postgres.sql('select conversation, body from belay_events order by seq');
  const logs = Map.groupBy(rows, ({ conversation }) => conversation);
  return clients.map(({ id, frames, turns }, name) => ({
    id,
    name,
    texts,
    log: (logs.get(id) ?? []).map(({ body }) => JSON.parse(body)),
    frames: frames.map(({ event, data }) => ({ event, data })),
    sent: turns.map(({ text }) => text),
    sentAfterKill: turns.filter(({ sentAt }) => sentAt > killedAt).length,
    runs: runs.map(({ job }) => job).filter((job) => job.startsWith(`${name}.`)),
  }));
}

console.log(
  `${CONVERSATIONS} conversations of ${USERS} users, a delta every ${WORD_MS} ms in each`,
);
await reportBareRelay();

const instances = await startInstances({
  postgres,
  services,
  leaseSeconds: LEASE_SECONDS,
  nodeFlags,
});
const [killed, survivor] = instances;
const clients = [];
let killedAt = Infinity;

/** Turn after turn, every fourth on the other instance, up to the first that begins after the kill. */
async function converse(number) {
  await sleep((RAMP_MS * number) / CONVERSATIONS);
  const token = await tokenOf(`user${Math.floor((number * USERS) / CONVERSATIONS)}`);
  const client = new Client(number, token, number % 2 ? instances : instances.toReversed());
  clients[number] = client;
  await client.begin();
  do await client.turn(((number >> 1) + client.turns.length) % 4 === 0);
  while (client.turns.at(-1).sentAt < killedAt);
}

async function untilStuck() {
  const lastFrameAt = () => Math.max(...clients.map(({ frames }) => frames.at(-1)?.at ?? 0));
  while (performance.now() - lastFrameAt() < STUCK_MS) await sleep(1000, undefined, { ref: false });
}

const conversing = Promise.all(numbers.map(converse));
await sleep(RAMP_MS);
const warm = await snapshotOf(instances);
await sleep(STEADY_MS);
const loaded = await snapshotOf(instances);
killedAt = performance.now();
await killed.kill('SIGKILL');
await Promise.race([conversing, untilStuck()]);
for (const client of clients) client.close();

const records = await recordsOf(clients, killedAt);
reportLatency(clients, warm.at, loaded.at);
reportUsage(warm, loaded);
reportTakeOver(records, clients, killed, killedAt);
report('most memory of the instance that is left', (await survivor.usage()).peakMb, 'MB');
if (holds(records)) {
  assertChecksCanFail(records[0]);
  report('none lost or doubled, of', records.flatMap(({ log }) => log).length, 'stored events');
  report('none twice, of', runs.length, 'tool runs');
} else {
  process.exitCode = 1;
}

await survivor.kill('SIGTERM');
services.close();
await postgres.remove();
