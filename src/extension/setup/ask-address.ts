import * as vscode from 'vscode';
import type { Problem } from '../../engine/conversation/messages.ts';
import { awsRegion, PROVIDERS, type Target } from '../../engine/models/providers.ts';
import { forwardingAdvice } from '../../webview/text/forwarding.ts';
import { say, translate } from '../../webview/text/language.ts';
import { thisMachine } from '../machine.ts';
import { plainText } from '../plain-text.ts';
import { stepTitle } from './step-title.ts';
import { targetFrom } from './urls.ts';

async function pickRegion({ provider }: Target): Promise<string | undefined> {
  const { urls } = PROVIDERS[provider];
  if (urls.length === 1) return urls[0]?.url;
  const items = urls.map(({ url, region = url }) => ({
    label: translate(region),
    description: url,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: stepTitle(vscode.l10n.t('Region')),
    placeHolder: vscode.l10n.t('Where is your account? A key works in one region only'),
    ignoreFocusOut: true,
  });
  return picked?.description;
}

function questionFor({ provider }: Target): vscode.InputBoxOptions {
  const { urls, urlHint } = PROVIDERS[provider];
  switch (provider) {
    case 'azure':
      return {
        title: stepTitle(vscode.l10n.t('Resource')),
        prompt: vscode.l10n.t("Your resource's name, or its endpoint from the Azure portal."),
        placeHolder: urlHint,
      };
    case 'bedrock':
      return {
        title: stepTitle(vscode.l10n.t('Region')),
        prompt: vscode.l10n.t('The AWS region, or the URL of an endpoint of your own.'),
        placeHolder: 'us-east-1',
        value: awsRegion(),
      };
    default:
      return {
        title: stepTitle('URL'),
        prompt: vscode.l10n.t('The base URL of the API. It often ends in /v1.'),
        placeHolder: 'https://example.com/v1',
        value: urls[0]?.url,
      };
  }
}

function typeAddress(target: Target, problem?: Problem): Thenable<string | undefined> {
  const question = questionFor(target);
  const advice = problem && plainText(forwardingAdvice(problem, thisMachine()) ?? say(problem));
  return vscode.window.showInputBox({
    ...question,
    prompt: advice ?? question.prompt,
    value: target.baseUrl || question.value,
    ignoreFocusOut: true,
    validateInput: (text) =>
      targetFrom(target.provider, text)
        ? undefined
        : vscode.l10n.t('Give a URL that starts with http:// or https://.'),
  });
}

/** `problem` is what was wrong with the address that `target` has. */
export async function askAddress(target: Target, problem?: Problem): Promise<Target | undefined> {
  const { urls, keyPage } = PROVIDERS[target.provider];
  const isHosted = keyPage !== undefined && urls.length > 0 && !problem;
  const answer = await (isHosted ? pickRegion(target) : typeAddress(target, problem));
  return answer === undefined ? undefined : targetFrom(target.provider, answer);
}
