// From a request to its caller: who they are, their role, and their view of the engine.
import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Log } from '../../engine/ports.ts';
import type { Role } from '../../engine/team/role.ts';
import type { Team, UserView } from '../../engine/team/team.ts';
import { isSecret } from '../../mcp/serving/access.ts';
import { HttpError } from '../errors.ts';
import type { Settings } from '../settings.ts';
import { type Identify, requiredBearer } from './identity.ts';
import { byJwt } from './jwt.ts';
import { byProxy } from './proxy.ts';

export const ROLE_HEADER = 'Belay-Role';

interface NamedRole extends Role {
  name: string;
}

export interface Caller extends UserView {
  user: string;
  role: NamedRole;
  /** All that they hold. */
  roles: NamedRole[];
  /** When their token ends, in milliseconds. */
  expiresAt?: number;
}

function byToken(token: string): Identify {
  return (request) => {
    if (isSecret(token, requiredBearer(request))) return { user: '(local)', values: [] };
    throw new HttpError(401, 'bad-token', 'That is not the token that the server has printed.');
  };
}

export class SignIn {
  /** Made if the settings name no way to sign in. */
  readonly token?: string;
  readonly #identify: Identify;
  readonly #settings: Settings;
  readonly #team: Pick<Team, 'as'>;

  constructor(settings: Settings, team: Pick<Team, 'as'>, log: Log) {
    this.#settings = settings;
    this.#team = team;
    if (settings.jwt) {
      this.#identify = byJwt(settings.jwt, log);
    } else if (settings.proxy) {
      this.#identify = byProxy(settings.proxy);
    } else {
      this.token = randomBytes(32).toString('base64url');
      this.#identify = byToken(this.token);
    }
  }

  /** Roles are never merged: one's level with another's hosts is more than either gives. */
  async callerOf(request: IncomingMessage): Promise<Caller> {
    const { user, values, token, expiresAt } = await this.#identify(request);
    const roles = this.#rolesFor(values);
    const wanted = request.headers[ROLE_HEADER.toLowerCase()];
    const role = wanted ? roles.find(({ name }) => name === wanted) : roles[0];
    if (!role) {
      const message = wanted ? 'You do not have that role.' : 'You have no role on this server.';
      throw new HttpError(403, 'no-role', message);
    }
    return { ...this.#team.as({ owner: user, role, token }), user, role, roles, expiresAt };
  }

  #rolesFor(claimed: string[]): NamedRole[] {
    const { roles, defaultRole, requireRole } = this.#settings;
    const held = roles.filter(({ name, values = [name] }) =>
      values.some((value) => claimed.includes(value)),
    );
    return held.length > 0 || requireRole ? held : [{ name: 'default', ...defaultRole }];
  }
}
