// Runs inside VS Code: under code-server from `npm test`, on the desktop from `npm run test:desktop`.
import { renameSync, writeFileSync } from 'node:fs';
import { runTest, tests } from './harness.ts';
import './manifest.ts';
import './files.ts';
import './relocate.ts';
import './diagnostics.ts';
import './intelligence.ts';
import './json-schemas.ts';
import './models.ts';
import './doctor.ts';
import './sign-in.ts';

export async function run() {
  const results = [];
  for (const test of tests) results.push(await runTest(test));
  // Renamed, so that whoever waits for the file never reads half of it.
  const path = process.env.HOST_SUITE_RESULTS;
  writeFileSync(`${path}.part`, JSON.stringify(results));
  renameSync(`${path}.part`, path);
}
