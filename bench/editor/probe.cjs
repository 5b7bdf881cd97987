// The extension behind `probeExtensionHost`.
const { renameSync, writeFileSync } = require('node:fs');
const { Session } = require('node:inspector/promises');
const { join } = require('node:path');
const vscode = require('vscode');

async function look() {
  const session = new Session();
  const scripts = [];
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  const heapBytes = process.memoryUsage().heapUsed;
  // A debugger that attaches is told of every script that has been loaded.
  session.on('Debugger.scriptParsed', ({ params: { url, length } }) => {
    scripts.push({ url, length });
  });
  await session.post('Debugger.enable');
  session.disconnect();

  const marks = globalThis.MonacoPerformanceMarks.getMarks();
  const partial = join(__dirname, 'answer.partial');
  writeFileSync(partial, JSON.stringify({ heapBytes, scripts, marks }));
  renameSync(partial, join(__dirname, 'answer.json'));
}

exports.activate = () => void vscode.commands.registerCommand('probe.look', look);
