// All that a user can get out of a store, as plain data.
export const STORES = import.meta.dirname;
/** The folder that the kept stores are about. It is one that every machine has, and nothing is written to it. */
export const WORKSPACE = '/opt';

export async function contentsOf(belay) {
  const { conversations, memories } = belay;
  const entries = await conversations.list({ limit: 99 });
  const withEvents = async (entry) => {
    const { events, unfollow } = await conversations.follow(entry.id, () => {});
    unfollow();
    return { entry: { id: entry.id, title: entry.title }, events };
  };
  const all = [];
  for (const entry of entries) all.push(await withEvents(entry));
  const history = await conversations.history();
  const contents = {
    conversations: all,
    rules: await belay.standingRules(),
    memories: await (await memories.book()).list(),
    found: (await history.search('磁盘', { limit: 9 })).map(({ id }) => id),
    // It depends on the store's salt, and old results hold such masks.
    mask: belay.secrets.maskOf('a value'),
  };
  return JSON.parse(JSON.stringify(contents));
}
