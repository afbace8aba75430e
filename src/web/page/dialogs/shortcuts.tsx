import type { VNode } from 'preact';
import { actionKeys } from '../task/heading.js';
import { Dialog } from './dialog.js';

const shortcuts: [keys: string[], effect: string][] = [
  [['j', 'k'], 'Next and previous task'],
  [['/'], 'Filter the tasks'],
  [['1', '2', '3', '4', '5'], 'Evidence, diff, log, prompt, task'],
  [['[', ']'], 'Earlier and later attempt'],
  [['s'], 'A revision’s diff: whole, or since the last result'],
  [[actionKeys.land, actionKeys.redo], 'Land this task, or redo it if it is held'],
  [[actionKeys.retry], 'Answer, retry or revise it'],
  [[actionKeys.accept, actionKeys.cancel, actionKeys.drop], 'Accept, cancel or drop it'],
  [['L'], 'Land several tasks'],
  [['Ctrl', 'Enter'], 'Confirm a dialog'],
  [['Esc'], 'Close a dialog or the task, or leave the filter'],
];

export function Shortcuts({ onClose }: { onClose(): void }): VNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl class="shortcuts">
        {shortcuts.map(([keys, effect]) => (
          <div key={effect}>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
