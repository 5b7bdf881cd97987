import { CODE_TOOLS } from '../conversation/calls.ts';
import { delegate } from '../delegate/tool.ts';
import { deleteFile } from '../sources/files/delete-file.ts';
import { editFile } from '../sources/files/edit-file.ts';
import { moveFile } from '../sources/files/move-file.ts';
import { readFile } from '../sources/files/read-file.ts';
import { writeFile } from '../sources/files/write-file.ts';
import { askUser } from '../sources/forms/ask-user.ts';
import { analyzeOutput } from '../sources/output/analyze-output.ts';
import { listFiles } from '../sources/search/list-files.ts';
import { searchFiles } from '../sources/search/search-files.ts';
import { readBackground, stopBackground } from '../sources/shell/background/tools.ts';
import { runCommand } from '../sources/shell/run-command.ts';
import { fetchUrl } from '../sources/web/fetch-url.ts';
import { callTool, findTools } from './further-tools.ts';
import type { Tool } from './tool.ts';
import { updatePlan } from './update-plan.ts';

export const builtInTools: Tool[] = [
  readFile,
  listFiles,
  searchFiles,
  editFile,
  writeFile,
  moveFile,
  deleteFile,
  runCommand,
  readBackground,
  stopBackground,
  analyzeOutput,
  fetchUrl,
  delegate,
  askUser,
  updatePlan,
  findTools,
  callTool,
];

/** No outside tool gets one of these, even where Belay's own is not there. */
export const RESERVED_NAMES = [
  ...builtInTools.map(({ name }) => name),
  ...CODE_TOOLS,
  'ssh_execute',
  'load_skill',
];
