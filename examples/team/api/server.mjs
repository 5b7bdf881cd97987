// The API that openapi.yaml describes. Start it with: node api/server.mjs
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const KEY = process.env.ORDERS_KEY ?? 'demo';
const FIRST = [
  { id: 1, item: 'Rope, 60 m', quantity: 2, status: 'shipped' },
  { id: 2, item: 'Helmet', quantity: 5, status: 'open' },
];
let orders = [...FIRST];
let lastId = FIRST.length;

async function create(request) {
  const { item, quantity } = (await json(request).catch(() => null)) ?? {};
  if (typeof item !== 'string' || !(quantity >= 1)) {
    return [400, { error: 'It needs an item and a quantity.' }];
  }
  orders.push({ id: ++lastId, item, quantity, status: 'open' });
  return [201, orders.at(-1)];
}

/** Resolves to a status and a body. */
async function answer(request) {
  if (request.headers['x-api-key'] !== KEY) return [401, { error: 'Wrong key.' }];
  const [path, query] = request.url.split('?');
  const status = new URLSearchParams(query).get('status');
  const order = orders.find(({ id }) => path === `/orders/${id}`);
  switch (`${request.method} ${order ? '/orders/{id}' : path}`) {
    case 'GET /orders':
      return [200, orders.filter((each) => !status || each.status === status)];
    case 'POST /orders':
      return create(request);
    case 'GET /orders/{id}':
      return [200, order];
    case 'DELETE /orders/{id}':
      orders = orders.filter((each) => each !== order);
      return [204];
    case 'GET /demo/reset':
      orders = [...FIRST];
      return [204];
    default:
      return [404, { error: 'Not found.' }];
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(Number(process.env.PORT ?? 8787), '127.0.0.1', () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
