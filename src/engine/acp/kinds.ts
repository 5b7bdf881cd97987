// ACP's kinds of tool, beside Belay's own tools.
import type { ToolKind } from '@agentclientprotocol/sdk';

/** The first of each kind is the one whose card stands for an outside agent's call. */
export const TOOLS_OF_KIND: Partial<Record<ToolKind, [string, ...string[]]>> = {
  read: ['read_file'],
  edit: ['edit_file', 'write_file'],
  delete: ['delete_file'],
  move: ['move_file'],
  search: ['search_files', 'list_files'],
  execute: ['run_command', 'ssh_execute'],
  fetch: ['fetch_url'],
};
