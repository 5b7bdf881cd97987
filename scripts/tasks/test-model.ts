// Runs test/model against a real model: the one in BELAY_BASE_URL and BELAY_MODEL, or else a
// small one under Ollama, both installed in .tools/.
import { run } from '../programs.mjs';
import { startOllama } from '../../test/rigs/ollama.ts';

const { BELAY_BASE_URL, BELAY_MODEL, BELAY_API_KEY } = process.env;
const target = BELAY_BASE_URL
  ? { baseUrl: BELAY_BASE_URL, model: BELAY_MODEL, apiKey: BELAY_API_KEY }
  : await startOllama();

run('vitest', ['run', '--project=model', '--reporter=verbose', ...process.argv.slice(2)], {
  env: { ...process.env, REAL_MODEL: JSON.stringify(target) },
});
