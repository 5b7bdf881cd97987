// The files in the tools folders, each as a source. None of their code runs in Belay's process.
import { homedir } from 'node:os';
import type { LoadedConfig } from '../../config/load.ts';
import type { ScriptFile } from '../../config/scripts.ts';
import type { SourceParts, ToolSource, ToolSources } from '../../tools/source.ts';
import { unlessAborted } from '../../waiting.ts';
import { Describer } from './describer.ts';
import type { Setting } from './process.ts';
import { Runner } from './runner.ts';
import { Script, type ScriptParts } from './script.ts';
import { stampCheck } from '../../stamps.ts';

const LIMITS = { loadSeconds: 15, waitMs: 5000 };
const RESTRICTED = 'No script loads in Restricted Mode.';

function restrictedSource({ name, path: file }: ScriptFile): ToolSource {
  return { kind: 'script', name, file, state: 'down', fault: RESTRICTED, tools: [] };
}

export class Scripts implements ToolSources {
  readonly #parts: ScriptParts;
  /** By path. */
  readonly #scripts = new Map<string, Script>();
  #config?: LoadedConfig;
  #cwd?: string;

  constructor(parts: SourceParts, { loadSeconds, waitMs } = LIMITS) {
    const runner = new Runner(loadSeconds);
    const describer = new Describer(runner);
    this.#parts = { ...parts, runner, describer, waitMs, setting: () => this.#setting() };
  }

  async list(config: LoadedConfig, signal: AbortSignal): Promise<ToolSource[]> {
    const isRestricted = this.#parts.ports.restricted();
    this.#config = config;
    const scripts = this.#follow(isRestricted ? [] : config.scripts);
    if (isRestricted) return config.scripts.map(restrictedSource);
    const isCurrent = stampCheck();
    await unlessAborted(Promise.all(scripts.map((script) => script.refresh(isCurrent))), signal);
    return scripts.flatMap(({ source }) => source ?? []);
  }

  async restart(name: string): Promise<void> {
    await [...this.#scripts.values()].find(({ file }) => file.name === name)?.restart();
  }

  close(): Promise<void> {
    return this.#parts.runner.close();
  }

  /** Keeps a `Script` for each of these files, and for no other. */
  #follow(files: ScriptFile[]): Script[] {
    const { ports, runner, changed } = this.#parts;
    const [cwd = homedir()] = ports.folders();
    const paths = new Set(cwd === this.#cwd ? files.map(({ path }) => path) : []);
    const gone = [...this.#scripts.keys()].filter((path) => !paths.has(path));
    this.#cwd = cwd;
    for (const path of gone) {
      this.#scripts.delete(path);
      runner.drop(path);
    }
    const scripts = files.map((file) => {
      const script = this.#scripts.get(file.path) ?? new Script(file, cwd, this.#parts);
      this.#scripts.set(file.path, script);
      return script;
    });
    // Later, since a listener may list at once.
    if (gone.length > 0) queueMicrotask(changed);
    return scripts;
  }

  async #setting(): Promise<Setting> {
    return { cwd: this.#cwd!, env: await this.#parts.environment(this.#config!) };
  }
}
