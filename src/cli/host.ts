import http from 'node:http';
import https from 'node:https';
import { type Belay, createBelay } from '../belay.ts';
import { errorText } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';

async function ripgrep(): Promise<string> {
  try {
    return (await import('@vscode/ripgrep')).rgPath;
  } catch {
    // An optional dependency, absent on rare platforms.
    return 'rg';
  }
}

/** Node honours the proxy variables only when told to. */
function useProxyVariables(): void {
  const { env } = process;
  if (!(env.HTTPS_PROXY ?? env.https_proxy ?? env.HTTP_PROXY ?? env.http_proxy)) return;
  const noProxy = [env.no_proxy ?? env.NO_PROXY, 'localhost', '127.0.0.1'].filter(Boolean).join();
  const options = { keepAlive: true, proxyEnv: { ...env, no_proxy: noProxy } };
  http.globalAgent = new http.Agent(options);
  https.globalAgent = new https.Agent(options);
}

/** The engine, working in the current folder. */
export function openBelay(): Promise<Belay> {
  useProxyVariables();
  const complain = (error: string | Error): void => console.error(visible(errorText(error)));
  return createBelay({
    folders: () => [process.cwd()],
    ripgrep,
    log: { info: () => {}, warn: complain, error: complain },
  });
}
