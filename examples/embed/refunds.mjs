// An agent with two tools of its own and none of Belay's. It may refund small sums by itself.
import { createBelay } from 'belay';

const LIMIT = 50;
const orders = new Map([
  ['A-1', { item: 'Rope, 60 m', paid: 140, refunded: 0 }],
  ['A-2', { item: 'Chalk bag', paid: 15, refunded: 0 }],
]);

const belay = await createBelay({
  builtInTools: false,
  tools: [
    {
      name: 'list_orders',
      description: "List the customer's orders.",
      risk: 'safe',
      run: () => Object.fromEntries(orders),
    },
    {
      name: 'refund',
      description: 'Refund an order in full.',
      parameters: {
        type: 'object',
        properties: { id: { enum: [...orders.keys()] } },
        required: ['id'],
      },
      run({ id }) {
        const order = orders.get(id);
        order.refunded = order.paid;
        return order;
      },
    },
  ],
});

try {
  const { text } = await belay.run(process.argv[2] ?? 'Refund all my orders.', {
    onEvent: (event) => event.type === 'result' && console.error(`${event.tool}: ${event.message}`),
    approve: ({ tool, target }) =>
      tool === 'refund' && orders.get(JSON.parse(target).id).paid <= LIMIT,
  });
  console.log(text);
} finally {
  await belay.close();
}
