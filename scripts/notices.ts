// The third-party notices, from what esbuild has bundled.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A licence that is not here fails the build. Read it before you add it, and add no copyleft. */
const PERMISSIVE = [
  '0BSD',
  'Apache-2.0',
  'BSD-2-Clause',
  'BSD-3-Clause',
  'CC-BY-4.0',
  'ISC',
  'MIT',
  'Unlicense',
];
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const RULE = '='.repeat(80);

/** For a package that names its licence but leaves the text out. */
const STANDARD_TEXTS = {
  MIT: () => read('LICENSE').replace(/^[^]*?(?=Permission is)/, ''),
  'Apache-2.0': () =>
    read('node_modules/openai/LICENSE').split(/(?<=END OF TERMS AND CONDITIONS)/)[0],
};

function read(path) {
  return readFileSync(path, 'utf8').replaceAll('\r\n', '\n').trim();
}

function bundledFolders(metafiles) {
  const outputs = metafiles.flatMap((metafile) => Object.values(metafile.outputs));
  const paths = outputs.flatMap(({ inputs }) =>
    Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0),
  );
  return new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
}

function isPermissive(licence) {
  const choices = licence.replace(/^\(([^()]*)\)$/, '$1').split(' OR ');
  // An expression with nested brackets is refused, so that a person looks at it.
  if (choices.some((choice) => choice.includes('('))) return false;
  return choices.some((choice) => choice.split(' AND ').every((each) => PERMISSIVE.includes(each)));
}

function standardText(folder, { name, author }, licence) {
  const text = STANDARD_TEXTS[licence]?.();
  if (!text) throw new Error(`${name} is bundled, but has no text of its licence, ${licence}.`);
  const readme = readdirSync(folder).find((file) => /^readme/i.test(file));
  const stated = readme && /^Copyright .*/m.exec(read(join(folder, readme)))?.[0];
  const holder = author?.name ?? author ?? `the authors of ${name}`;
  const copyright = stated ?? `Copyright (c) ${holder}`;
  return `${copyright}\n\n${text}`;
}

function noticeOf(folder) {
  const manifest = JSON.parse(read(join(folder, 'package.json')));
  const { name, version, license, licenses, homepage } = manifest;
  const licence = license ?? licenses?.map(({ type }) => type).join(' OR ');
  if (!licence) throw new Error(`${name} is bundled, but names no licence.`);
  if (!isPermissive(licence)) {
    throw new Error(`${name} is bundled, but its licence is not known as permissive: ${licence}.`);
  }
  const files = readdirSync(folder).filter((file) => LEGAL_FILE.test(file));
  const texts = files.sort().map((file) => read(join(folder, file)));
  if (files.every((file) => /^notice/i.test(file))) {
    texts.unshift(standardText(folder, manifest, licence));
  }
  const title = [name, version, `(${licence})`, homepage].filter(Boolean).join(' ');
  return { title, text: texts.join('\n\n') };
}

/** Packages with the same text share it. Throws if a licence is missing or not permissive. */
export function noticesOf(metafiles) {
  const notices = [...bundledFolders(metafiles)].map(noticeOf);
  notices.sort((one, other) => one.title.localeCompare(other.title, 'en'));
  const sections = [...Map.groupBy(notices, ({ text }) => text)].map(([text, sharing]) =>
    [RULE, ...new Set(sharing.map(({ title }) => title)), RULE, '', text].join('\n'),
  );
  return ['Belay bundles the following software of others.', ...sections].join('\n\n') + '\n';
}
