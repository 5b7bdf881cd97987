import { type HostSettings, hostSettings, readSshConfig } from '../config/settings.ts';

/** `Host web-1 web-1.example.com` gives `web-*` one machine twice. Throws advice if so. */
export function checkDistinct(hosts: string[]): void {
  const config = readSshConfig();
  const alike = [...Map.groupBy(hosts, (name) => destinationOf(name, config)).values()];
  const twins = alike.find((names) => names.length > 1);
  if (!twins) return;
  const distinct = JSON.stringify(alike.map(([first]) => first));
  throw new Error(
    `Not run: ${twins.join(' and ')} are one machine, which would be changed twice. ` +
      `Give each once: ${distinct}`,
  );
}

function destinationOf(name: string, config: ReturnType<typeof readSshConfig>): string {
  try {
    return JSON.stringify(wayTo(hostSettings(name, config)));
  } catch {
    // It will fail by itself, and say why.
    return name;
  }
}

function wayTo({ user, hostName, port, proxyCommand, jump }: HostSettings): unknown[] {
  return [user, hostName.toLowerCase(), port, proxyCommand, jump && wayTo(jump)];
}
