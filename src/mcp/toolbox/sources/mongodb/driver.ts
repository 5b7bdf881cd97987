import { BSON, type Collection, type Document, MongoClient } from 'mongodb';
import { isObject } from '../../../../engine/is-object.ts';
import type { MongoTool } from '../../file/schema.ts';
import { collect, type Outcome, type Row, Rows } from '../../rows.ts';
import { backstopMs, type Call, type Connection, evidentTotal } from '../kind.ts';
import { binder } from './bind.ts';

/** The driver's own wait is 30 s, and would hide the cause behind the time limit. */
const UNREACHABLE_MS = 3000;

function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (value instanceof BSON.Binary && !(value instanceof BSON.UUID)) return value.value();
  if (value instanceof BSON.Timestamp) return { t: value.t, i: value.i };
  if (value instanceof BSON.Decimal128 || value instanceof RegExp) return value.toString();
  if (!isObject(value) || value instanceof BSON.BSONValue || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
}

function pipelineOf(tool: MongoTool, { args, page }: Call): Document[] {
  // Rows that tie could otherwise be on two pages, or on none.
  const sort = page ? { ...tool.sort, _id: tool.sort?._id ?? 1 } : tool.sort;
  const stages = tool.aggregate ?? [{ $match: tool.find }, ...(sort ? [{ $sort: sort }] : [])];
  return (binder(tool, args)(stages, 'expression') as Document[] | undefined) ?? [];
}

async function read(collection: Collection, tool: MongoTool, call: Call): Promise<Outcome> {
  const { page, limits, signal } = call;
  const pipeline = pipelineOf(tool, call);
  const options = { signal, maxTimeMS: backstopMs(tool), useBigInt64: true };
  const end = page
    ? [{ $skip: page.offset }, { $limit: page.size }]
    : [{ $limit: limits.maxRows + 1 }];
  const rows = new Rows(limits);
  // $out and $merge must be last.
  const stages = tool.writes ? pipeline : [...pipeline, ...end];
  for await (const document of collection.aggregate(stages, options)) {
    if (!rows.add(plain(document) as Row)) break;
  }
  if (!page) return rows.outcome;

  async function count(): Promise<number> {
    const unsorted = pipeline.at(-1)?.$sort ? pipeline.slice(0, -1) : pipeline;
    const [counted] = await collection
      .aggregate([...unsorted, { $count: 'total' }], options)
      .toArray();
    return Number(counted?.total ?? 0);
  }
  return { ...rows.outcome, total: evidentTotal(rows.outcome, page) ?? (await count()) };
}

async function write(
  collection: Collection,
  tool: MongoTool,
  { args, limits }: Call,
): Promise<Outcome> {
  const bind = (template: unknown): Document => binder(tool, args)(template, 'data') ?? {};
  const options = { maxTimeMS: backstopMs(tool) };
  if (tool.insert) {
    const { insertedId } = await collection.insertOne(bind(tool.insert), options);
    return { ...collect([{ _id: insertedId }], limits), changed: 1 };
  }
  const { modifiedCount } = await collection.updateMany(
    bind(tool.find),
    bind(tool.update),
    options,
  );
  return { rows: [], changed: modifiedCount };
}

export async function openMongo(url: string): Promise<Connection<MongoTool>> {
  // Without one, the driver would quietly read a database called "test".
  if (!/^mongodb(\+srv)?:\/\/[^/]+\/[^?]/.test(url)) {
    throw new Error('The url must name a database, as in mongodb://host/database.');
  }
  const client = new MongoClient(url, {
    appName: 'belay-toolbox',
    serverSelectionTimeoutMS: UNREACHABLE_MS,
  });
  await client.connect();
  return {
    run(tool, call) {
      const collection = client.db().collection(tool.collection);
      const changes = tool.insert ?? tool.update;
      return changes ? write(collection, tool, call) : read(collection, tool, call);
    },
    close: () => client.close(),
  };
}
