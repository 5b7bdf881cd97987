import * as vscode from 'vscode';
import type { MessageOf, ToHost } from '../../webview/protocol.ts';
import { displayLanguage } from '../language.ts';

export type Frame = vscode.WebviewView | vscode.WebviewPanel;
export type Receiver = (message: MessageOf<ToHost>) => Promise<void>;

/** The hash of no text. The webview toolkit probes the browser with an empty style element. */
const EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='";

function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}

/** The panel's page in a frame. It may be ready before the engine, so its messages wait. */
export class Page<Kind extends Frame = Frame> {
  readonly frame: Kind;
  readonly #receiver = Promise.withResolvers<Receiver>();

  constructor(frame: Kind, extensionUri: vscode.Uri) {
    this.frame = frame;
    frame.webview.onDidReceiveMessage(async (message) => (await this.#receiver.promise)(message));
    loadPage(frame.webview, extensionUri);
  }

  /** Hands it every message, from the first. */
  listen(receiver: Receiver): void {
    this.#receiver.resolve(receiver);
  }
}

/** Nothing but its own bundle may run, style or be fetched there. */
function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri): void {
  const folder = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const base = `${webview.asWebviewUri(folder).toString()}/`;
  const { tag, bundle } = displayLanguage();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src ${webview.cspSource}`,
    `style-src ${webview.cspSource} ${EMPTY_STYLE}`,
    'img-src data:',
    `font-src ${webview.cspSource}`,
  ].join('; ');

  // `cspSource` stands for the files under these roots.
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
  webview.html = `<!doctype html>
<html lang="${escapeHtml(tag)}">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Belay</title>
    <link rel="stylesheet" href="${base}panel.css">
    <script type="module" src="${base}panel.js"></script>
  </head>
  <body><div id="root" data-bundle="${escapeHtml(JSON.stringify(bundle))}"></div></body>
</html>`;
}

/** Takes the panel's place when the engine cannot start. */
export function loadFailurePage(webview: vscode.Webview, reason: string): void {
  webview.html = `<!doctype html>
<html lang="${escapeHtml(displayLanguage().tag)}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<p>${escapeHtml(reason)}</p>
<p>${escapeHtml(vscode.l10n.t('Once that is mended, reload the window.'))}</p>`;
}
