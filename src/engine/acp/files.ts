// `fs/read_text_file` and `fs/write_text_file`.
import { existsSync } from 'node:fs';
import * as acp from '@agentclientprotocol/sdk';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import { type FileRef, localFile } from '../sources/files/file-tool.ts';
import { locate } from '../sources/files/locate.ts';
import { readFile } from '../sources/files/read-file.ts';
import { openText, sightingOf } from '../sources/files/text-file.ts';
import type { Outcome } from '../tools/outcome.ts';
import type { Action, ToolContext } from '../tools/tool.ts';
import type { Desk, Submission } from './desk.ts';
import { draftOf, proposalOf, subjectAt } from './edits.ts';
import type { Permissions } from './permissions.ts';
import { pathsOf } from './reported.ts';
import type { Reports } from './reports.ts';

function linesOf(text: string, { line, limit }: acp.ReadTextFileRequest): string {
  if (!line && !limit) return text;
  const first = Math.max(0, (line ?? 1) - 1);
  return text
    .split(/(?<=\n)/)
    .slice(first, limit ? first + limit : undefined)
    .join('');
}

async function prepareWrite(path: string, content: string, context: ToolContext): Promise<Action> {
  const subject = await subjectAt(path, context);
  const { ref, file } = subject;
  const seen = context.lastSeen(ref.id);
  if (file && seen && sightingOf(ref, file.text, context).hash !== seen.hash) {
    throw new Error(
      `${ref.label} has changed since you read it. Nothing was written. Read it again.`,
    );
  }
  return proposalOf(subject, content, context);
}

export class Files {
  readonly #desk: Desk;
  readonly #reports: Reports;
  readonly #permissions: Permissions;

  constructor(desk: Desk, reports: Reports, permissions: Permissions) {
    this.#desk = desk;
    this.#reports = reports;
    this.#permissions = permissions;
  }

  /** The card has a page of it. The agent gets all that it asks for, as it may write that back. */
  async read(request: acp.ReadTextFileRequest): Promise<acp.ReadTextFileResponse> {
    const { path, label } = locate(request.path, this.#desk.pipeline.context);
    // This is how an agent learns that the file which it is about to write is new.
    if (!existsSync(path)) throw acp.RequestError.resourceNotFound(request.path);
    let content = '';
    async function prepare(_: unknown, context: ToolContext): Promise<Action> {
      const ref = localFile(request.path, context);
      const page = { path, offset: request.line ?? undefined, limit: request.limit || undefined };
      const load: FileRef['load'] = async (stage) => {
        const loaded = await ref.load(stage);
        const file = await openText({ ...ref, load: async () => loaded }, stage);
        content = linesOf(new MaskedText(file?.text ?? '', context.secrets).text, request);
        return loaded;
      };
      return readFile.prepareFor({ ...ref, load }, page, context);
    }
    const submission = { name: readFile.name, args: { path: label }, prepare };
    const outcome = await this.#serve(submission, 'read', path);
    if (!outcome.success) throw new Error(outcome.message);
    return { content };
  }

  async write({ path, content }: acp.WriteTextFileRequest): Promise<acp.WriteTextFileResponse> {
    const { context } = this.#desk.pipeline;
    const place = locate(path, context);
    const approved = this.#permissions.takeEdit(place.path, content);
    if (!approved && (await this.#holds(path, content))) return {};
    const prepare = (): Promise<Action> => prepareWrite(path, content, context);
    const submission = { name: 'write_file', args: { path: place.label }, prepare };
    const outcome = await (approved?.() ?? this.#serve(submission, 'edit', place.path));
    if (!outcome.success) throw new Error(outcome.message);
    return {};
  }

  /** Some agents write a file themselves, and send it too so that the editor shows it. */
  async #holds(path: string, content: string): Promise<boolean> {
    try {
      const subject = await subjectAt(path, this.#desk.pipeline.context);
      return draftOf(subject, content).text === subject.file?.text;
    } catch {
      // The call says what is wrong.
      return false;
    }
  }

  #serve(submission: Submission, kind: acp.ToolKind, path: string): Promise<Outcome> {
    const { context } = this.#desk.pipeline;
    return this.#reports.serve(
      submission,
      (call) =>
        call.kind === kind && pathsOf(call).some((each) => locate(each, context).path === path),
    );
  }
}
