import * as z from 'zod';
import type { Tool } from '../../../tools/tool.ts';
import type { FileTool } from '../../files/file-tool.ts';
import type { Reach } from '../reach.ts';
import { remoteFile } from './remote-file.ts';

interface Address {
  path: string;
  host?: string;
}

/** Kept, since tools are put together anew for each round. */
const schemas = new WeakMap<FileTool['parameters'], z.ZodType>();

function schemaOf({ parameters }: FileTool): z.ZodType {
  const schema =
    schemas.get(parameters) ??
    parameters.extend({
      path: z.string().describe('Relative path; absolute on a host'),
      host: z.string().optional().describe('One SSH host; omit for this machine'),
    });
  schemas.set(parameters, schema);
  return schema;
}

/** The same tool, which now also works on the hosts that the user picked. */
export function withHost(tool: FileTool, reach: Reach): Tool {
  return {
    ...tool,
    parameters: schemaOf(tool),
    async prepare(args: Address, context, call) {
      const { path, host } = addressOf(args, reach);
      if (host === undefined) return tool.prepare(args, context, call);
      const [connection] = await Promise.all(reach.open([host], context.signal).values());
      if (!connection) throw new Error(`${host} cannot be reached.`);
      const remote = { host, connection, group: reach.groupOf(host), signal: context.signal };
      return tool.prepareFor(await remoteFile(path, tool.purpose, remote, context), args, context);
    },
  };
}

/** Models hand a label such as `web-1:/etc/hosts` back as the path. */
function addressOf({ path, host: name }: Address, reach: Reach): Address {
  // A group may have the name of one of its hosts.
  const [host, ...others] = !name || reach.has(name) ? [name || undefined] : reach.resolve([name]);
  if (others.length > 0) throw new Error(`"${name}" is several hosts. Make one call for each.`);
  const [, labelled = '', rest = ''] = /^([^/]+):([/~].*)$/s.exec(path) ?? [];
  if (!reach.has(labelled)) return { path, host };
  if (host && host !== labelled) throw new Error(`${path} is not on ${host}. Name one host.`);
  return { path: rest, host: labelled };
}
