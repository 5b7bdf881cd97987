// Long answers in a panel that has a process of its own, as on the desktop. code-server serves a
// webview from the workbench's origin, so in `editor` the two share a heap, and its collections.
import { longTasks } from './editor/streaming.ts';
import { runParts } from './editor/window.ts';

const BROWSER_FLAGS = [
  '--site-per-process',
  '--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // A page that was changed on its way no longer counts as local.
  '--disable-features=LocalNetworkAccessChecks',
];
const WEBVIEW_ENDPOINT = /(?<=webviewEndpoint&quot;:&quot;)\.?\/?/;

/** Reopens the window, and has it load webviews from another name of the same server. */
async function giveWebviewsTheirOrigin({ vscode, page }) {
  const { port } = new URL(page.url());
  const isWorkbench = ({ pathname }) => pathname === '/';
  await page.route(isWorkbench, async (route) => {
    const response = await route.fetch();
    const { 'content-security-policy': _, ...headers } = response.headers();
    const html = await response.text();
    const body = html.replace(WEBVIEW_ENDPOINT, `http://{{uuid}}.localhost:${port}/`);
    await route.fulfill({ response, headers, body });
  });
  await vscode.open();
  await page.unroute(isWorkbench);
  await vscode.openPanel();
  const source = await page.locator('iframe.webview').getAttribute('src');
  if (!source.includes('.localhost:')) throw new Error(`The panel still comes from ${source}.`);
}

async function apart(window) {
  await giveWebviewsTheirOrigin(window);
  await longTasks(window);
}

await runParts({ apart }, (part, window) => part(window), { browserFlags: BROWSER_FLAGS });
