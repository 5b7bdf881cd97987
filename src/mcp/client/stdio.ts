// The SDK's own stdio transport cannot start a process group, and so would leave grandchildren.
import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Child } from '../../engine/programs/child.ts';
import { MAX_MESSAGE_MB, TOO_LARGE } from './limit.ts';

export class StdioTransport implements Transport {
  readonly #child: Child;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MB * 2 ** 20 });
  onmessage?: Transport['onmessage'];
  onerror?: Transport['onerror'];
  onclose?: Transport['onclose'];
  /** Why it closed. */
  fault?: Error;

  constructor(child: Child) {
    this.#child = child;
  }

  async start(): Promise<void> {
    this.#child.process.stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    void this.#child.ended.then((fault) => this.#end(fault));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.fault) throw this.fault;
    this.#child.process.stdin.write(serializeMessage(message));
  }

  /** The process is its owner's to end. */
  async close(): Promise<void> {
    this.onclose?.();
  }

  #end(fault: Error): void {
    this.fault ??= fault;
    this.onclose?.();
  }

  #take(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      return this.#end(new Error(TOO_LARGE));
    }
    while (this.#deliver());
  }

  /** False when no whole line is left. Many servers log to their output, which is passed over. */
  #deliver(): boolean {
    try {
      const message = this.#buffer.readMessage();
      if (message) this.onmessage?.(message);
      return message !== null;
    } catch (error) {
      this.onerror?.(error as Error);
      return true;
    }
  }
}
