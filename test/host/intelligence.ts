// The code tools, on VS Code's own services for TypeScript, JSON and CSS.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { afterTest, test, uriOf } from './harness.ts';
import { callTool, create, startEngine, tabNames, typeInto } from './tools.ts';

const PASSWORD = 'Xq7vR2mK9pLw4tZb';

const SHOP = {
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }',
  '.belayignore': 'hidden.ts',
  'cart.ts': `// The total of a cart.
export class Cart {
  total(): number {
    const local = 1;
    return local;
  }
}
export class Order {
  total(): number {
    return 2;
  }
}
`,
  '结账 页.ts': `\uFEFFimport { Cart } from './cart';\r\n// total\r\nexport const 总价 = new Cart().total();\r\n`,
  'broken.ts': `import { Cart } from './cart';
const password = '${PASSWORD}';
export const wrong: 'x' = password;
export const count: string = new Cart().total();
`,
  'hidden.ts': `import { Cart } from './cart';\nexport class CartHidden {}\nnew Cart().total();\n`,
  'denied.ts': `import { Cart } from './cart';\nexport class CartDenied {}\nnew Cart().total();\n`,
};
const DENY = { permissions: { deny: ['read_file denied.ts'] } };

let isCreated = false;

function shop(options) {
  if (!isCreated) for (const [name, text] of Object.entries(SHOP)) create(`shop/${name}`, text);
  isCreated = true;
  return startEngine({ folders: ['shop'], settings: DENY, ...options });
}

const lines = (message) => message.split('\n');

test('a service that is not yet running, with no tsconfig.json, finds a definition', async () => {
  create('loose/main.js', "import { greet } from './greet.js';\n\ngreet();\n");
  create('loose/greet.js', '\nexport function greet() {}\n');
  const { call } = await startEngine({ folders: ['loose'] });
  assert.deepEqual(lines(await call('find_definition', { path: 'main.js', symbol: 'greet()' })), [
    'greet.js:2: export function greet() {}',
    '[For greet() at main.js:1.]',
  ]);
  assert.deepEqual(tabNames(), []);
});

test('a search loads the project, and leaves out hidden and denied files', async () => {
  const { call } = await shop();
  assert.equal(await call('find_symbols', { query: 'Cart' }), 'cart.ts:2: export class Cart {');
  assert.match(await call('find_symbols', { query: 'CartHidden' }), /^No language service knows/);
});

test('references tell equal names apart, and run unasked in strict and plan mode', async () => {
  const { call, asked } = await shop({ settings: { ...DENY, safety: 'strict' }, mode: 'plan' });
  const references = async (args) =>
    lines(await call('find_references', { path: 'cart.ts', ...args }));
  assert.deepEqual(await references({ symbol: 'total' }), [
    'broken.ts:4: export const count: string = new Cart().total();',
    'cart.ts:3: total(): number {',
    '结账 页.ts:3: export const 总价 = new Cart().total();',
    '[For total at cart.ts:3. Lines 3, 9 declare that name: choose with "line".]',
  ]);
  assert.equal((await references({ symbol: 'Order.total' }))[0], 'cart.ts:9: total(): number {');
  assert.equal(
    (await references({ symbol: 'total', line: 10 }))[0],
    'cart.ts:9: total(): number {',
  );
  assert.deepEqual(asked, []);
});

test('a name in a comment is passed over, and one that is absent is an error', async () => {
  const { call } = await shop();
  const definition = (symbol) => call('find_definition', { path: '结账 页.ts', symbol });
  assert.match(await definition('total'), /^cart\.ts:3: total\(\)/);
  assert.match(await definition('总价'), /^结账 页\.ts:3: export/);
  await assert.rejects(definition('tota'), /does not occur/);
});

test("an owner's name picks among equal names, also in Chinese", async () => {
  const text = `import { Cart, Order } from './cart';
declare const 购物车: Cart, 订单: Order;
购物车.total();
订单.total();
`;
  const { call } = await shop();
  const path = 'owners.ts';
  create(`shop/${path}`, text);
  afterTest(() => vscode.workspace.fs.delete(uriOf(`shop/${path}`)));
  assert.match(await call('find_definition', { path, symbol: '订单.total' }), /^cart\.ts:9: /);
});

test('in strict mode a library is named, but not quoted', async () => {
  await shop();
  create('shop/library.ts', "export const one = parseInt('1');\n");
  const args = { path: 'library.ts', symbol: 'parseInt' };
  const { call } = await shop({ settings: { safety: 'strict' } });
  assert.match(await call('find_definition', args), /lib\.es5\.d\.ts:\d+\n\[For/);
});

test('an outline is nested, masked, and without local variables', async () => {
  const { call } = await shop();
  assert.deepEqual(lines(await call('find_symbols', { path: 'cart.ts' })), [
    'cart.ts:2: export class Cart {',
    'cart.ts:3:   total(): number {',
    'cart.ts:8: export class Order {',
    'cart.ts:9:   total(): number {',
  ]);
  const found = await call('find_symbols', { path: 'broken.ts', query: 'pass' });
  assert.match(found, /^broken\.ts:2: const password = '\[secret:\w+\]';$/);
});

test('a file that is not open is checked, and no error quotes its secret', async () => {
  const { call } = await shop();
  const message = await call('get_diagnostics', { path: 'broken.ts' });
  assert.deepEqual(lines(message.replace(/\[secret:\w+\]/, 'MASK')), [
    `broken.ts:3: error: Type '"MASK"' is not assignable to type '"x"'. (ts)`,
    "    export const wrong: 'x' = password;",
    "broken.ts:4: error: Type 'number' is not assignable to type 'string'. (ts)",
    '    export const count: string = new Cart().total();',
  ]);
  assert.deepEqual(tabNames(), []);
});

test('unsaved typing is checked, and its tab stays', async () => {
  const { call } = await shop();
  create('shop/typed.ts', 'export {};\n');
  const check = () => call('get_diagnostics', { path: 'typed.ts' });
  assert.equal(await check(), 'No errors or warnings in typed.ts.');
  await typeInto('shop/typed.ts', 'nowhere();\n');
  assert.match(await check(), /^typed\.ts:1: error: Cannot find name 'nowhere'.*\n +nowhere\(\);$/);
  assert.deepEqual(tabNames(), ['shop/typed.ts']);
});

test('a hidden file asks, and a denied one is refused', async () => {
  const { call, asked } = await shop();
  assert.match(await call('find_symbols', { path: 'hidden.ts' }), /CartHidden/);
  assert.equal(asked[0].rating.reason.code, 'reads-hidden');
  for (const name of ['get_diagnostics', 'find_symbols']) {
    await assert.rejects(call(name, { path: 'denied.ts' }), /"cut":"refused"/);
  }
});

test('other services are heard, and the lack of one is not taken for a clean file', async () => {
  const { call } = await startEngine({ folders: ['other'] });
  const check = (path, text) => {
    create(`other/${path}`, text);
    return call('get_diagnostics', { path });
  };
  assert.match(await check('bad.css', 'a {\n  color red;\n}\n'), /^bad\.css:2: error: colon/);
  assert.equal(await check('good.json', '{ "a": 1 }'), 'No errors or warnings in good.json.');
  assert.match(await check('bad.go', 'func ('), /^Not checked\. .* no language service for go\./);
  const definition = call('find_definition', { path: 'bad.go', symbol: 'func' });
  await assert.rejects(definition, /no language service for go/);
  assert.match(await call('find_symbols', { query: 'func' }), /go files, .* is not installed/);
});

test("a spelling checker's empty list does not speak for a silent service", async () => {
  const collection = vscode.languages.createDiagnosticCollection('spelling');
  const listener = vscode.workspace.onDidOpenTextDocument(({ uri }) => collection.set(uri, []));
  afterTest(() => vscode.Disposable.from(collection, listener).dispose());
  // VS Code's extension for PHP checks a file only as it is saved.
  create('silent.php', '<?php function (');
  const message = await callTool('get_diagnostics', { path: 'silent.php' });
  assert.match(message, /^Not checked\. .* may still be starting/);
});

test('known problems come from both folders, errors first, capped, and none private', async () => {
  const collection = vscode.languages.createDiagnosticCollection('known');
  afterTest(() => collection.dispose());
  const report = (name, count, severity) => {
    create(name, 'text\n'.repeat(count));
    const at = (line) => new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), 'bad', severity);
    collection.set(uriOf(name), [...Array(count).keys()].map(at));
  };
  report('api/a.txt', 60, vscode.DiagnosticSeverity.Warning);
  for (const name of ['web/b.txt', 'web/.env', 'neither/c.txt']) report(name, 1);
  const { call } = await startEngine({ folders: ['api', 'web'] });
  const all = lines(await call('get_diagnostics', {}));
  assert.deepEqual(all.slice(0, 3), [
    'web/b.txt:1: error: bad',
    '    text',
    'api/a.txt:1: warning: bad',
  ]);
  assert.match(all.at(-2), /^\[50 of 61\./);
  assert.doesNotMatch(await call('get_diagnostics', { path: 'web' }), /api|\.env/);
});
