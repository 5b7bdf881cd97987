// What a remote agent has said in one call, as text that only grows.
import {
  type Artifact,
  type Message,
  type Part,
  type StreamResponse,
  type Task,
  TaskState,
  type TaskStatus,
} from '@a2a-js/sdk';

const STATE_WORDS: Partial<Record<TaskState, string>> = {
  [TaskState.TASK_STATE_COMPLETED]: 'is completed',
  [TaskState.TASK_STATE_FAILED]: 'has failed',
  [TaskState.TASK_STATE_CANCELED]: 'was cancelled',
  [TaskState.TASK_STATE_REJECTED]: 'was rejected',
  [TaskState.TASK_STATE_INPUT_REQUIRED]: 'waits for an answer',
  [TaskState.TASK_STATE_AUTH_REQUIRED]: 'waits for the user to sign in',
};

/** Undefined while the agent works. */
export function wordsFor(status?: TaskStatus): string | undefined {
  return status && STATE_WORDS[status.state];
}

export function waits(status?: TaskStatus): boolean {
  const { TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED } = TaskState;
  return status?.state === TASK_STATE_INPUT_REQUIRED || status?.state === TASK_STATE_AUTH_REQUIRED;
}

export function isOver(status?: TaskStatus): boolean {
  return wordsFor(status) !== undefined && !waits(status);
}

/** A file's URL is named, and never fetched. */
function partText({ content, filename, mediaType }: Part): string {
  if (!content) return '';
  if (content.$case === 'text') return content.value;
  if (content.$case === 'data') return `\n${JSON.stringify(content.value)}\n`;
  if (content.$case === 'url') return `\n[File ${filename}: ${content.value}]\n`;
  if (/^text\/|json/.test(mediaType)) return `\n[File ${filename}]\n${content.value}\n`;
  return `\n[File ${filename}: ${mediaType}, ${content.value.length} bytes, not shown]\n`;
}

export function textOf(message?: Message): string {
  return (message?.parts ?? []).map((part) => partText(part).trim()).join('\n');
}

export class Report {
  task = '';
  context = '';
  status?: TaskStatus;
  /** The agent has answered with a message, and made no task. */
  isAnswered = false;
  readonly #artifacts = new Map<string, string>();
  #lastStatus = '';
  /** The artifact whose last line has no end yet. */
  #unfinished?: string;
  readonly #output: (text: string) => void;

  /** What `earlier` holds has been told before. */
  constructor(output: (text: string) => void, earlier?: Task) {
    this.#output = output;
    this.task = earlier?.id ?? '';
    for (const { artifactId, parts } of earlier?.artifacts ?? []) {
      this.#artifacts.set(artifactId, parts.map(partText).join(''));
    }
    this.#lastStatus = JSON.stringify(earlier?.status?.message);
  }

  take({ payload }: StreamResponse): void {
    if (!payload) return;
    this.context = payload.value.contextId || this.context;
    this.task = (payload.$case === 'task' ? payload.value.id : payload.value.taskId) || this.task;
    switch (payload.$case) {
      case 'message':
        this.isAnswered = true;
        return this.#say(textOf(payload.value));
      case 'task':
        for (const artifact of payload.value.artifacts) this.#takeArtifact(artifact, false);
        return this.#takeStatus(payload.value.status);
      case 'statusUpdate':
        return this.#takeStatus(payload.value.status);
      case 'artifactUpdate':
        if (payload.value.artifact) {
          this.#takeArtifact(payload.value.artifact, payload.value.append);
        }
    }
  }

  #takeStatus(status?: TaskStatus): void {
    this.status = status;
    const said = JSON.stringify(status?.message);
    if (said !== this.#lastStatus) this.#say(textOf(status?.message));
    this.#lastStatus = said;
  }

  #takeArtifact({ artifactId: id, parts }: Artifact, append: boolean): void {
    const before = this.#artifacts.get(id) ?? '';
    const text = parts.map(partText).join('');
    this.#artifacts.set(id, append ? before + text : text);
    if (append) return this.#write(id, text);
    if (text.startsWith(before)) return this.#write(id, text.slice(before.length));
    this.#say('[It has taken back what it wrote.]');
    this.#write(id, text);
  }

  /** Output is shown line by line. */
  #say(text: string): void {
    if (text) this.#write(undefined, `${text}\n`);
  }

  #write(artifact: string | undefined, text: string): void {
    if (!text) return;
    const goesOn = this.#unfinished === undefined || artifact === this.#unfinished;
    this.#output(goesOn ? text : `\n${text}`);
    this.#unfinished = text.endsWith('\n') ? undefined : artifact;
  }
}
