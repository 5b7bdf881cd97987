import type { Target } from '../../conversation/hosts.ts';
import type { Tool } from '../../tools/tool.ts';
import { isFileTool } from '../files/file-tool.ts';
import { sshExecute } from './execute/ssh-execute.ts';
import { withHost } from './files/with-host.ts';
import type { Hosts } from './hosts.ts';
import { Reach } from './reach.ts';

/** The tools as they are once hosts are picked. */
export function withHosts(tools: Tool[], hosts: Hosts, picked: () => Target[]): Tool[] {
  const reach = new Reach(hosts, picked);
  return [
    ...tools.map((tool) => (isFileTool(tool) ? withHost(tool, reach) : tool)),
    sshExecute(reach),
  ];
}
