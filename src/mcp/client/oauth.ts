// The user's standing with a server that takes OAuth. Only `signIn` ever needs a browser.
import {
  auth,
  type AuthProvider,
  computeScopeUnion,
  createPrivateKeyJwtAuth,
  extractWWWAuthenticateParams,
  type FetchLike,
  IssuerMismatchError,
  type OAuthClientProvider,
  OAuthError,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import { openCallback } from './callback.ts';
import type { Parts } from './parts.ts';

type Settings = NonNullable<ServerEntry['oauth']>;
type AuthOptions = Parameters<typeof auth>[1];

/** As it is kept in the vault. */
interface Grant {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  redirectUrl?: string;
  /** What a call has lacked, for the next sign-in to ask for. */
  wantedScope?: string;
}

const QUIET = { debug() {}, info() {}, warn() {}, error() {} };

export class Account implements AuthProvider {
  readonly #url: URL;
  readonly #settings: Settings;
  readonly #send: FetchLike;
  readonly #parts: Parts;
  #grant?: Grant;
  #renewal?: Promise<void>;
  /** What the server said when it last refused a request. */
  #challenge: { resourceMetadataUrl?: URL; scope?: string } = {};

  constructor(url: URL, settings: Settings, send: FetchLike, parts: Parts) {
    this.#url = url;
    this.#settings = settings;
    this.#send = send;
    this.#parts = parts;
  }

  /** For the transport. */
  readonly fetch: FetchLike = async (url, init) => {
    const response = await this.#send(url, init);
    if (response.status !== 401 && response.status !== 403) return response;
    const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
    this.#challenge = { resourceMetadataUrl, scope };
    if (error === 'insufficient_scope') {
      const grant = await this.#load();
      await this.#save({ ...grant, wantedScope: computeScopeUnion(grant.wantedScope, scope) });
    }
    return response;
  };

  /** It signs in as a program, with no user. */
  get isMachine(): boolean {
    return this.#settings.grant === 'client_credentials';
  }

  async token(): Promise<string | undefined> {
    return (this.#grant ?? (await this.#load())).tokens?.access_token;
  }

  /** One renewal serves all requests, since a refresh token may be good for one use only. */
  onUnauthorized(): Promise<void> {
    return (this.#renewal ??= this.#renew().finally(() => (this.#renewal = undefined)));
  }

  async signIn(signal: AbortSignal): Promise<void> {
    const { browser } = this.#parts.ports;
    const { wantedScope, tokens } = await this.#load();
    const callback = await openCallback(this.#settings.callbackPort, signal);
    try {
      // It registers anew, since the port is new. The old grant stands until this one is whole.
      const grant: Grant = { redirectUrl: await browser.reach(callback.url), wantedScope };
      const provider = this.#provider(grant, callback.state, async (url) => {
        if (!/^https?:$/.test(url.protocol)) throw new Error('Its sign-in is not a web page.');
        await browser.open(url.href);
      });
      const options = this.#options(wantedScope && computeScopeUnion(tokens?.scope, wantedScope));
      await this.#auth(provider, options);
      await this.#auth(provider, { ...options, ...(await callback.answer()) });
      await this.#save(grant);
    } finally {
      callback.close();
    }
  }

  async #renew(): Promise<void> {
    const refused = await this.token();
    const grant = await this.#load();
    // Another window has renewed it.
    if (grant.tokens && grant.tokens.access_token !== refused) return;
    if (!this.isMachine && !grant.tokens?.refresh_token) throw new UnauthorizedError();
    const provider = this.#provider(grant, '', () => Promise.reject(new UnauthorizedError()));
    await this.#auth(provider, this.#options()).catch((error) => {
      throw error instanceof OAuthError && !this.isMachine ? new UnauthorizedError() : error;
    });
    await this.#save(grant);
  }

  /** A server of March 2025 is its own issuer, and may give a path of its origin as the name. */
  async #auth(provider: OAuthClientProvider, options: AuthOptions): Promise<void> {
    try {
      await auth(provider, options);
    } catch (error) {
      if (!(error instanceof IssuerMismatchError) || error.kind !== 'metadata') throw error;
      const isOwn = (url = ''): boolean => URL.parse(url)?.origin === this.#url.origin;
      if (!isOwn(error.expected) || !isOwn(error.received)) throw error;
      await auth(provider, { ...options, skipIssuerMetadataValidation: true });
    }
  }

  #options(moreScope?: string): AuthOptions {
    const { resourceMetadataUrl, scope: asked } = this.#challenge;
    const scope = computeScopeUnion(...[this.#settings.scopes ?? asked].flat(), moreScope);
    return { serverUrl: this.#url, resourceMetadataUrl, scope, fetchFn: this.#send };
  }

  /** It fills in `grant`. */
  #provider(grant: Grant, state: string, open: (url: URL) => Promise<void>): OAuthClientProvider {
    const {
      clientId,
      clientSecret,
      clientMetadataUrl,
      privateKey,
      algorithm = 'RS256',
    } = this.#settings;
    const given = clientId && { client_id: clientId, client_secret: clientSecret };
    let verifier = '';
    let discovery: OAuthDiscoveryState | undefined;
    return {
      sdkLogger: QUIET,
      redirectUrl: this.isMachine ? undefined : grant.redirectUrl,
      clientMetadataUrl,
      clientMetadata: {
        client_name: 'Belay',
        redirect_uris: grant.redirectUrl ? [grant.redirectUrl] : [],
        grant_types: this.isMachine
          ? ['client_credentials']
          : ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      state: () => state,
      clientInformation: () => (given ? { ...grant.client, ...given } : grant.client),
      saveClientInformation: (client) => void (grant.client = client),
      tokens: () => grant.tokens,
      saveTokens: (tokens) => void (grant.tokens = tokens),
      codeVerifier: () => verifier,
      saveCodeVerifier: (value) => void (verifier = value),
      discoveryState: () => discovery,
      saveDiscoveryState: (value) => void (discovery = value),
      redirectToAuthorization: open,
      prepareTokenRequest: this.isMachine
        ? (scope) =>
            new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) })
        : undefined,
      addClientAuthentication:
        clientId && privateKey
          ? createPrivateKeyJwtAuth({
              issuer: clientId,
              subject: clientId,
              privateKey,
              alg: algorithm,
            })
          : undefined,
    };
  }

  /** By URL, so that an entry that now points elsewhere gets no old token. */
  get #key(): string {
    return `mcp-oauth ${this.#url.origin}${this.#url.pathname} ${this.#settings.clientId ?? ''}`;
  }

  async #load(): Promise<Grant> {
    return this.#use(JSON.parse((await this.#parts.ports.vault.get(this.#key)) ?? '{}'));
  }

  #save(grant: Grant): Promise<void> {
    return this.#parts.ports.vault.set(this.#key, JSON.stringify(this.#use(grant)));
  }

  #use(grant: Grant): Grant {
    const { tokens, client } = grant;
    const { secrets } = this.#parts;
    if (client?.client_secret) secrets.hold(client.client_secret);
    for (const kind of ['access_token', 'refresh_token'] as const) {
      if (tokens?.[kind]) secrets.holdRenewed(`${this.#key} ${kind}`, tokens[kind]);
    }
    return (this.#grant = grant);
  }
}
