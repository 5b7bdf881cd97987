import type { Target } from '../conversation/hosts.ts';
import { callTool } from '../tools/call-tool.ts';
import type { Tool } from '../tools/tool.ts';
import type { Agent } from './agent.ts';

/** All that the model can call. With no host picked, nothing of SSH is loaded. */
export async function toolsFor(agent: Agent, targets: Target[]): Promise<Tool[]> {
  let { tools } = agent;
  if (targets.length > 0) {
    const { withHosts } = await import('../sources/ssh/tools.ts');
    tools = withHosts(tools, targets, agent.hosts);
  }
  const undeclared = tools.filter((tool) => tool.undeclared);
  return undeclared.length > 0 ? [...tools, callTool(undeclared)] : tools;
}
