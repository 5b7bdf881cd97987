import { posix } from 'node:path';

/** The chunks that none of `entries` loads, at once or on use. Paths are from dist/. */
export function unusedChunks({ outputs }, entries) {
  const loaded = new Set(entries.map((entry) => `dist/${entry}`));
  for (const file of loaded) {
    for (const { path, external } of outputs[file].imports) if (!external) loaded.add(path);
  }
  return Object.keys(outputs)
    .filter((file) => /^dist\/chunks\/.*\.js$/.test(file) && !loaded.has(file))
    .map((file) => posix.relative('dist', file));
}
