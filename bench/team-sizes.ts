// One user's requests on an idle instance, with a usual and a tenfold conversation and list.
import { report, timed } from './measure.ts';
import { call, framesIn, open } from './team-client.ts';
import { tokenOf } from './team-processes.ts';

const RUNS = 9;

/** Gives the user `listed` conversations. The one returned repeats a stored turn `turns` times. */
async function seed({ sql }, user, sample, { turns, listed }) {
  const end = sample.log.find(({ type }) => type === 'done').seq;
  await sql(`
    insert into belay_conversations (id, owner, workspace, title, updated_at, lease_until)
    select '${user}-' || n, 'user:${user}', '', 'Title', ${Date.now()} - n, 0
    from generate_series(1, ${listed}) n;
    insert into belay_events
    select '${user}-1', place, type,
      jsonb_set(replace(body, '"${sample.name}.0.', '"' || n || '.')::jsonb, '{seq}', to_jsonb(place))
    from (
      select type, body, n, row_number() over (order by n, seq) as place
      from belay_events, generate_series(1, ${turns}) n
      where conversation = '${sample.id}' and seq <= ${end} and (n = 1 or type <> 'prefix')
    ) copies;
    analyze`);
  return `/conversations/${user}-1`;
}

async function readTurns(response, count) {
  for await (const { event, data } of framesIn(response)) {
    if (event === 'error') throw new Error(data.message);
    if (event === 'done' && --count === 0) return;
  }
  throw new Error('The stream ended early.');
}

export async function reportSizes(instance, postgres, sample) {
  for (const size of [
    { turns: 20, listed: 1000 },
    { turns: 200, listed: 10_000 },
  ]) {
    const user = `size${size.turns}`;
    const [token, path] = [await tokenOf(user), await seed(postgres, user, sample, size)];
    const message = {
      token,
      body: { text: 'Task quick' },
      headers: { accept: 'text/event-stream' },
    };
    const requests = {
      'list them': () => call(instance, '/conversations', { token }),
      'read the last page': () => call(instance, path, { token }),
      'stream it from its start': async () =>
        readTurns(await open(instance, `${path}/events`, { token }), size.turns),
      'a whole turn in it, with a model that answers at once': async () =>
        readTurns(await open(instance, `${path}/messages`, message), 1),
    };
    console.log(`A user with ${size.listed} conversations, one of ${size.turns} turns`);
    for (const [label, work] of Object.entries(requests)) report(label, await timed(work, RUNS));
  }
}
