import * as z from 'zod';
import { defineTool, resultBytes } from '../../tools/tool.ts';

/** For the line that says how to go on. */
const NOTICE_BYTES = 200;

export const analyzeOutput = defineTool({
  name: 'analyze_output',
  category: 'shell',
  risk: 'safe',
  description:
    'Sum up a stored long output: its errors, rare lines and repeated ones. ' +
    'With a pattern, search it. With an offset, read it.',
  undeclared: true,
  parameters: z.strictObject({
    handle: z.string().describe('As the cut result names it, such as out-3fa9c2'),
    pattern: z.string().optional().describe('Text to find, as a regular expression'),
    offset: z.int().min(0).optional().describe('First line, from 1'),
    column: z.int().min(0).optional().describe('First byte of a very long line, from 1'),
    limit: z.int().min(1).optional().describe('Number of lines'),
  }),
  async prepare({ handle, pattern, offset, column, limit }, context) {
    const path = context.attachments.outputs.pathOf(handle.trim());
    if (!path) {
      throw new Error(
        `This conversation has no stored output "${handle}". Check the handle, which a cut ` +
          'result names. If it is right, the output was removed to make room for newer ones, or ' +
          'lies on another instance of the server: make the call that gave it again, if that is ' +
          'safe.',
      );
    }

    async function answer(file: string, signal: AbortSignal): Promise<string> {
      const from = { line: offset || 1, column: column || 1 };
      const room = resultBytes(context) - NOTICE_BYTES;
      if (pattern) {
        const { search } = await import('./search.ts');
        return search(file, { pattern, from, limit, room }, await context.ripgrep(), signal);
      }
      if ((offset ?? column ?? limit) !== undefined) {
        const { page } = await import('./page.ts');
        return page(file, { from, limit, room }, signal);
      }
      const { summarize } = await import('./summary.ts');
      return summarize(file, signal, room);
    }

    return {
      rating: { level: 'safe', reason: { code: 'reads-output' } },
      proposal: { kind: 'read', path },
      run: async ({ signal }) => ({ success: true, message: await answer(path, signal) }),
    };
  },
});
