#!/usr/bin/env node
// Kept tiny: only what is imported after the compile cache is on profits from it.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 22 || (major === 22 && minor < 13)) {
  console.error(`Belay needs Node 22.13 or later, and this is ${process.versions.node}.`);
  process.exit(2);
}

process.getBuiltinModule('node:module').enableCompileCache();
// Node 22 warns that its SQLite is experimental, which a user can do nothing about.
process.removeAllListeners('warning');

const { runCli } = await import('./commands.ts');
process.exitCode = await runCli(process.argv.slice(2));
