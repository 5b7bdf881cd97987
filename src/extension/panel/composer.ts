import * as vscode from 'vscode';
import { agentTitle } from '../../engine/acp/presets.ts';
import type { ModelChoice } from '../../engine/conversation/model-choice.ts';
import type { Mode, UserMessage } from '../../engine/conversation/user-message.ts';
import { chosenModel } from '../../engine/models/chosen.ts';
import type { Handlers } from '../../webview/protocol.ts';
import type { FromComposer } from '../../webview/protocol/composer.ts';
import { Chips } from '../context/chips.ts';
import { chipAt, draggedUri } from '../context/file-chips.ts';
import { nodeChip } from '../context/json-choice.ts';
import { pickMode } from '../context/mode.ts';
import { Offers } from '../context/offers.ts';
import { thisMachine } from '../machine.ts';
import { Choices } from '../models/choices.ts';
import { Completions } from './completions.ts';
import type { PanelParts, Surface } from './parts.ts';
import { Sender } from './sender.ts';
import { Targets } from './targets.ts';

/** The half of a panel that holds what the user sends next. */
export class Composer implements vscode.Disposable {
  readonly chips: Chips;
  readonly #parts: PanelParts;
  readonly #surface: Surface;
  readonly #shown: () => string;
  readonly #targets: Targets;
  readonly #choices: Choices;
  readonly #offers: Offers;
  readonly #completions: Completions;
  readonly #sender: Sender;
  readonly #owned: vscode.Disposable;
  /** Counts the look-ups of the model, since only the last one's answer is shown. */
  #modelAsked = 0;

  /** `shown` gives the id of the conversation that a message would go to. */
  constructor(parts: PanelParts, surface: Surface, shown: () => string) {
    const { belay, memory } = parts;
    this.#parts = parts;
    this.#surface = surface;
    this.#shown = shown;
    this.chips = new Chips(parts, surface);
    this.#targets = new Targets(belay.hosts, memory, (targets) =>
      surface.post({ type: 'targets', targets }),
    );
    this.#choices = new Choices(belay, memory);
    this.#offers = new Offers(belay, (offered) => surface.post({ type: 'offered', offered }));
    this.#completions = new Completions(belay, this.#offers, surface);
    this.#sender = new Sender(parts, surface, {
      chips: this.chips,
      targets: this.#targets,
      choices: this.#choices,
      offers: this.#offers,
      shown,
      // A config file may have changed outside the editor.
      onSent: () => this.#showSettings(),
    });
    this.#owned = vscode.Disposable.from(
      this.chips,
      this.#offers,
      this.#completions,
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('belay')) this.#showSettings(surface.report);
      }),
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => {
        if (fileName.endsWith('config.json')) this.#showSettings(surface.report);
      }),
    );
  }

  handlers(): Handlers<FromComposer> {
    const { belay, memory } = this.#parts;
    return {
      send: (message) => this.#sender.send(message),
      draft: ({ text }) => {
        if (text) belay.memories.prepare();
        return memory.set('draft', text);
      },
      complete: ({ word }) => this.#completions.complete(word),
      listPrompts: async () => {
        const prompts = await (await belay.conversations.history()).prompts(this.#shown());
        this.#surface.post({ type: 'prompts', prompts });
      },
      addChip: ({ chip }) => this.chips.add([chip]),
      addFiles: ({ uris }) => this.#addFiles(uris.map(draggedUri)),
      addCopy: (copy) => this.#sender.inOrder(() => this.#addCopy(copy)),
      pickFiles: () => this.#pickFiles(),
      dropChip: ({ key }) => this.chips.remove(key),
      loadThumbnail: ({ key }) => this.chips.showThumbnail(key),
      switchMode: ({ mode }) => (mode ? this.#setMode(mode) : this.switchMode()),
      switchSafety: async () => {
        await vscode.commands.executeCommand('belay.switchSafety');
        this.#showSettings();
      },
      openHistory: () => this.#surface.post({ type: 'showHistory', keepSearch: false }),
      checkSettings: () => this.#showSettings(),
      pickHosts: () => this.aim('pick'),
      dropTarget: ({ name }) => this.#targets.remove(name),
    };
  }

  /** Tells a page that has just loaded what the composer holds. */
  fill(): void {
    this.#surface.post({ type: 'machine', machine: thisMachine() });
    this.#surface.post({ type: 'targets', targets: this.#targets.current });
    this.#surface.post({ type: 'draft', text: this.#parts.memory.get('draft') });
    this.chips.show();
    this.#showSettings(this.#surface.report);
    this.#showMode().catch(this.#surface.report);
  }

  /**
   * Takes up the choices of another conversation, which is about to be shown. A draft that was
   * written for plan mode stays in it, and in a new conversation it keeps its hosts too.
   */
  async switchTo(conversation: string, isNew: boolean): Promise<void> {
    const { belay, memory } = this.#parts;
    this.#showSettings();
    if (isNew && memory.hasDraft()) return;
    // One conversation's hosts must not serve a message in another, even for a moment.
    this.#targets.set([]);
    if (!memory.hasDraft() || memory.get('mode') !== 'plan') memory.set('mode', undefined);
    const { targets, mode } = await belay.conversations.standing(conversation);
    if (this.#shown() !== conversation) return;
    this.#targets.set(targets);
    this.#setMode(memory.get('mode') ?? mode);
  }

  /**
   * Sends an action's message in the conversation that is shown: in agent mode, and to no host.
   * The draft, its chips, its mode and its hosts stay as they are.
   */
  submit(message: UserMessage): Promise<void> {
    return this.#sender.submit({ ...message, mode: 'agent', targets: [] });
  }

  carryOutPlan(): Promise<void> {
    this.#setMode('agent');
    return this.#sender.submit({ text: vscode.l10n.t('Carry out the plan.') });
  }

  /** Puts an earlier message back for the user to edit, before what they have written since. */
  restore({ text, attached = [], mode, targets, json }: UserMessage): void {
    this.#sender.putBack(text);
    if (mode) this.#setMode(mode);
    if (targets) this.#targets.set(targets);
    const restoreChips = async (): Promise<void> => {
      if (json) this.chips.add([nodeChip(json)]);
      for (const each of attached) await this.chips.restore(each);
    };
    this.#sender.inOrder(restoreChips).catch(this.#surface.report);
  }

  /** The model of the conversation that is shown. */
  choice(): Promise<ModelChoice> {
    return this.#choices.of(this.#shown());
  }

  async choose(choice: ModelChoice): Promise<void> {
    await this.#choices.set(this.#shown(), choice);
    this.#showSettings();
  }

  /** Goes on after a pause or a failure, with the model that is picked by now. */
  async goOn(): Promise<void> {
    const conversation = this.#shown();
    const choice = await this.#choices.toSend(conversation);
    await this.#parts.belay.conversations.continue(conversation, choice);
  }

  hasHosts(): boolean {
    return this.#targets.current.length > 0;
  }

  /** Has the user pick hosts, or add one, for the conversation that is shown. */
  async aim(how: 'pick' | 'add'): Promise<void> {
    const before = this.#targets.current;
    await this.#targets[how]();
    if (this.#targets.current !== before) await this.#surface.reveal();
  }

  /** Has the user pick the mode of their next message. */
  async switchMode(): Promise<void> {
    const mode = await pickMode(await this.#mode());
    if (!mode) return;
    this.#setMode(mode);
    await this.#surface.reveal();
  }

  async #mode(): Promise<Mode> {
    const { belay, memory } = this.#parts;
    const { mode } = await belay.conversations.standing(this.#shown());
    return memory.get('mode') ?? mode;
  }

  async #showMode(): Promise<void> {
    const conversation = this.#shown();
    const mode = await this.#mode();
    if (this.#shown() === conversation) this.#setMode(mode);
  }

  /** What the picker shows is what is sent, whatever another panel does in the conversation. */
  #setMode(mode: Mode): void {
    this.#parts.memory.set('mode', mode);
    this.#surface.post({ type: 'mode', mode });
  }

  /** Without `report`, a mistake in the config is left for the turn to tell. */
  #showSettings(report?: (error: unknown) => void): void {
    this.#showModel().catch((error) => report?.(error));
    this.#offers.show().catch(this.#surface.report);
  }

  async #showModel(): Promise<void> {
    const asked = ++this.#modelAsked;
    const choice = await this.choice();
    const config = this.#parts.belay.config();
    if (asked !== this.#modelAsked) return;
    const agent = agentTitle(config, choice);
    const chosen = agent ? undefined : chosenModel(config, choice);
    const { name: model = agent, reasoning } = chosen ?? {};
    this.#surface.post({ type: 'settings', model, agent, reasoning, safety: config.safety });
  }

  #addFiles(uris: vscode.Uri[]): Promise<void> {
    return this.#sender.inOrder(async () => this.chips.add(await Promise.all(uris.map(chipAt))));
  }

  async #addCopy({ name, label, bytes }: FromComposer['addCopy']): Promise<void> {
    const mentions = await this.#parts.belay.mentions();
    await this.chips.keep(await mentions.attachCopy(name, label, Buffer.from(bytes)));
  }

  async #pickFiles(): Promise<void> {
    const uris = await vscode.window.showOpenDialog({
      title: vscode.l10n.t('Attach Files'),
      openLabel: vscode.l10n.t('Attach'),
      canSelectMany: true,
      defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
    });
    if (!uris) return;
    await this.#addFiles(uris);
    await this.#surface.reveal();
  }

  dispose(): void {
    this.#owned.dispose();
  }
}
