import * as z from 'zod';
import { defineTool } from '../../tools/tool.ts';
import { filePath } from './locate.ts';

export const moveFile = defineTool({
  name: 'move_file',
  category: 'files',
  risk: 'low',
  undeclared: true,
  description:
    'Rename or move a file or folder on this machine. Unlike mv, it can be undone. ' +
    'It never overwrites.',
  parameters: z.strictObject({
    path: filePath,
    to: z.string().describe('The whole new path, with its name'),
  }),
  async prepare({ path, to }, context) {
    const { proposeMove } = await import('./relocate/move.ts');
    return proposeMove(path, to, context);
  },
});
