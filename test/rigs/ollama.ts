// A real Ollama on loopback, with a small open model that it imports from Hugging Face's files.
import { spawn } from 'node:child_process';
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { condaProgram, giveUp, root, run, which } from '../../scripts/programs.mjs';
import { freePort } from './ports.ts';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];
const MODEL = 'smollm2-1.7b';
/** Always the likeliest token, whatever temperature a request gets, and no penalty for copying a name. */
const PARAMETERS = ['stop <|im_end|>', 'top_k 1', 'repeat_penalty 1'];
const home = join(root, '.tools', 'ollama-home');

// The weights come without a template for tools. This is the format that the model was tuned on.
const TEMPLATE = `<|im_start|>system
{{ .System }}
{{- if .Tools }}

You have access to the following tools:
<tools>{{ .Tools }}</tools>

To call tools, answer in exactly this format:
<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>{{ .Content }}</tool_response><|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
`;

async function download(file, folder) {
  const path = join(folder, file);
  if (existsSync(path)) return;
  console.error(`Downloading ${REPOSITORY}/${file}`);
  const response = await fetch(`https://huggingface.co/${REPOSITORY}/resolve/main/${file}`);
  if (!response.ok) giveUp(`Could not download ${file}: HTTP ${response.status}`);
  await pipeline(response.body, createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
}

async function importWeights(ollama, env) {
  const folder = join(home, 'weights');
  mkdirSync(folder, { recursive: true });
  for (const file of FILES) await download(file, folder);
  writeFileSync(join(folder, 'Modelfile'), 'FROM .');
  run(ollama, ['create', 'weights', '--quantize', 'q4_K_M'], { cwd: folder, env });
  rmSync(folder, { recursive: true });
}

async function modelsAt(baseUrl) {
  for (let attempt = 0; attempt < 100; attempt++, await sleep(200)) {
    const response = await fetch(`${baseUrl}/models`).catch(() => undefined);
    if (response) return ((await response.json()).data ?? []).map(({ id }) => id);
  }
  giveUp('Ollama did not start.');
}

/** Ollama runs until this process ends. */
export async function startOllama() {
  const ollama = which('ollama') ?? condaProgram('ollama', 'ollama=0.24.0=cpu*', 'Ollama');
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...process.env, HOME: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' };
  // With a second slot, a learning request does not push the start of the prompt out of the cache.
  env.OLLAMA_NUM_PARALLEL = '2';
  env.OLLAMA_CONTEXT_LENGTH = '8192';
  mkdirSync(home, { recursive: true });
  const server = spawn(ollama, ['serve'], { env, stdio: 'ignore' });
  server.unref();
  process.on('exit', () => server.kill());

  const baseUrl = `http://${host}/v1`;
  if (!(await modelsAt(baseUrl)).includes('weights:latest')) await importWeights(ollama, env);
  const parameters = PARAMETERS.map((each) => `PARAMETER ${each}`).join('\n');
  writeFileSync(join(home, 'Modelfile'), `FROM weights\nTEMPLATE """${TEMPLATE}"""\n${parameters}`);
  run(ollama, ['create', MODEL], { cwd: home, env });
  return { provider: 'ollama', baseUrl, model: MODEL };
}
