// Runs before every test file, so that no test can touch the developer's own home or keys.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const home = mkdtempSync(join(tmpdir(), 'belay-home-'));
process.env.HOME = home;
process.env.USERPROFILE = home;
for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC|AWS|BELAY|OPENAI|SSH|XDG)_/.test(name)) delete process.env[name];
}
// Else the search for AWS credentials ends at the instance's metadata address.
process.env.AWS_EC2_METADATA_DISABLED = 'true';
// Else the first run would look for model servers that no test has started.
process.env.BELAY_LOCAL_SERVERS = 'none';

afterAll(() => rmSync(home, { recursive: true, force: true }));
