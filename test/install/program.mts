// A user's program. It is type-checked against the installed package, and then run.
import { type Approval, createBelay, defineTool } from 'belay';

const stock = defineTool<{ item: string }>({
  name: 'stock',
  description: 'How many of an item are in stock.',
  parameters: { type: 'object', properties: { item: { type: 'string' } } },
  run: ({ item }) => `12 of ${item}`,
});
const belay = await createBelay({ tools: [stock] });
const { text } = await belay.run('How much rope is there?', {
  approve: ({ tool }: Approval) => tool === 'stock',
});
console.log(text);
await belay.close();
