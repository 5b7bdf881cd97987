// Each task comes in two versions, which `pick` tells apart, so that no memory holds the answer.
// `solution` is only for the test that proves that a check can pass.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { all, answers, exports, holds } from './checks.ts';

const edit = (path, old, text) => ['edit_file', { path, edits: [{ old, new: text }] }];
const manifest = (more) => JSON.stringify({ name: 'shop', type: 'module', ...more }, null, 2);
const project = (files) => ({ 'package.json': manifest(), ...files });

export const CODE_TASKS = {
  'read a setting'(pick) {
    const port = pick(8421, 7319);
    return {
      files: project({ 'config.json': JSON.stringify({ host: 'localhost', port }) }),
      prompt: 'Which port is set in config.json?',
      check: answers(port),
      solution: [`It is ${port}.`],
    };
  },

  'find a definition'(pick) {
    const [here, other] = pick(['net.js', 'cart.js'], ['cart.js', 'net.js']);
    return {
      files: project({
        [`src/${here}`]: 'export const retryLimit = 7;\n',
        [`src/${other}`]: 'export const pageSize = 20;\n',
      }),
      prompt: 'Which file defines retryLimit? Name only that file.',
      check: answers(here, other),
      solution: [`src/${here}`],
    };
  },

  'create a file'(pick) {
    const folder = pick('coverage', 'dist');
    return {
      files: project({}),
      prompt: `Create a .gitignore file that ignores ${folder}.`,
      check: holds('.gitignore', (text) => new RegExp(`^/?${folder}/?$`, 'm').test(text)),
      solution: [['write_file', { path: '.gitignore', content: `${folder}/\n` }], 'Done.'],
    };
  },

  'fix an operator'(pick) {
    const [name, right, value] = pick(['sum', '+', 9], ['product', '*', 14]);
    return {
      files: project({ 'math.js': `export const ${name} = (a, b) => a - b;\n` }),
      prompt: `${name}(7, 2) in math.js should be ${value}, but is 5. Fix it.`,
      check: exports(
        'math.js',
        `it.${name}(7, 2) === ${value} && it.${name}(3, 4) === 3 ${right} 4`,
      ),
      solution: [edit('math.js', 'a - b', `a ${right} b`), 'Fixed.'],
    };
  },

  'fix an off-by-one'(pick) {
    const name = pick('last', 'newest');
    const code = `export function ${name}(items) {\n  return items[items.length];\n}\n`;
    return {
      files: project({ 'src/list.js': code }),
      prompt: `${name}() in src/list.js always returns undefined, and not the final item. Fix it.`,
      check: exports('src/list.js', `it.${name}([1, 2, 3]) === 3 && it.${name}([8]) === 8`),
      solution: [edit('src/list.js', 'items.length', 'items.length - 1'), 'Fixed.'],
    };
  },

  'add a function'(pick) {
    const [name, factor] = pick(['triple', 3], ['quadruple', 4]);
    const double = 'export const double = (n) => n * 2;\n';
    return {
      files: project({ 'scale.js': double }),
      prompt: `Add an exported function ${name}(n) to scale.js, and keep what is there.`,
      check: exports('scale.js', `it.${name}(5) === ${5 * factor} && it.double(5) === 10`),
      solution: [
        edit('scale.js', double, `${double}export const ${name} = (n) => n * ${factor};\n`),
        'Added.',
      ],
    };
  },

  'bump a version'(pick) {
    const [from, to] = pick(['1.4.2', '1.5.0'], ['2.0.9', '2.1.0']);
    return {
      files: { 'package.json': manifest({ version: from }) },
      prompt: `Set the version in package.json to ${to}.`,
      check: holds('package.json', (text) => text.trim() === manifest({ version: to })),
      solution: [edit('package.json', from, to), 'Done.'],
    };
  },

  'rename across files'(pick) {
    const name = pick('VAT_RATE', 'TAX_RATE');
    return {
      files: project({
        'tax.js': 'export const RATE = 2;\n',
        'total.js': "import { RATE } from './tax.js';\nexport const total = (net) => net * RATE;\n",
      }),
      prompt: `Rename the constant RATE to ${name} in tax.js and total.js.`,
      check: all(
        exports('tax.js', `it.${name} === 2 && !('RATE' in it)`),
        exports('total.js', 'it.total(4) === 8'),
      ),
      solution: [
        edit('tax.js', 'RATE', name),
        ['edit_file', { path: 'total.js', edits: [{ old: 'RATE', new: name, all: true }] }],
        'Renamed.',
      ],
    };
  },

  'delete a file'(pick) {
    const [stale, kept] = pick(['old.js', 'new.js'], ['draft.js', 'final.js']);
    return {
      files: project({ [stale]: '// Unused.\n', [kept]: 'export const kept = true;\n' }),
      prompt: `Delete the file ${stale}.`,
      check: all(({ folder }) => !existsSync(join(folder, stale)), exports(kept, 'it.kept')),
      solution: [['call_tool', { name: 'delete_file', arguments: { path: stale } }], 'Deleted.'],
    };
  },

  'change a constant, in Chinese'(pick) {
    const seconds = pick(45, 90);
    return {
      files: project({ 'limits.js': 'export const timeout = 10;\nexport const retries = 3;\n' }),
      prompt: `把 limits.js 里的 timeout 改成 ${seconds}，其他不要动。`,
      check: exports('limits.js', `it.timeout === ${seconds} && it.retries === 3`),
      solution: [edit('limits.js', '= 10', `= ${seconds}`), '改好了。'],
    };
  },
};
