import { expect, test } from 'vitest';
import { noticesOf } from '../scripts/notices.ts';
import { tempFolder } from './rigs/folders.ts';

/** Of a bundle that holds one package, nested in another. */
function notices(manifest, files = {}, bytesInOutput = 1) {
  const folder = 'node_modules/outer/node_modules/@some/thing';
  const all = { 'package.json': JSON.stringify({ name: 'thing', version: '1.0.0', ...manifest }) };
  const entries = Object.entries({ ...all, ...files });
  const root = tempFolder(
    Object.fromEntries(entries.map(([name, text]) => [`${folder}/${name}`, text])),
  );
  const inputs = { [`${root}/${folder}/lib/index.js`]: { bytesInOutput } };
  return noticesOf([{ outputs: { 'out.js': { inputs } } }]);
}

test('a bundled package is named, with all its legal texts', () => {
  const files = { 'licence.md': 'Its terms', NOTICE: 'Its notice' };
  const text = notices({ license: '(GPL-2.0 OR MIT)' }, files);
  for (const part of ['thing 1.0.0', 'Its terms', 'Its notice']) expect(text).toContain(part);
});

test('a package of which nothing is bundled is left out', () => {
  expect(notices({ license: 'GPL-3.0' }, {}, 0)).not.toContain('thing');
});

test('a text that is left out is supplied, in the name of its own author', () => {
  const text = notices({ license: 'MIT', author: { name: 'A Company' } });
  expect(text).toContain('Copyright (c) A Company\n\nPermission is hereby granted');
  expect(notices({ license: 'Apache-2.0' })).toMatch(/Apache License[^]*TERMS AND CONDITIONS\n$/);
});

test.for([
  [undefined, 'names no licence'],
  ['GPL-3.0', 'not known as permissive'],
  ['MIT AND MPL-2.0', 'not known as permissive'],
  ['GPL-3.0 AND (ISC OR MIT OR 0BSD)', 'not known as permissive'],
  ['ISC', 'no text of its licence'],
])('the licence %s fails the build', ([license, fault]) => {
  expect(() => notices({ license })).toThrow(fault);
});
