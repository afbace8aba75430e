import type { VNode } from 'preact';
import { actionKeys } from '../task/heading.js';
import { Dialog } from './dialog.js';

const shortcuts: [keys: string[], effect: string][] = [
  [['j', 'k'], 'Next and previous task'],
  [['/'], 'Filter the tasks'],
  [['1', '2', '3', '4', '5'], 'Evidence, diff, log, prompt, task'],
  [['[', ']'], 'Earlier and later attempt'],
  [['s'], 'A revision’s diff: whole, or since the last result'],
  [Object.values(actionKeys), `This task: ${Object.keys(actionKeys).join(', ')}`],
  [['L'], 'Land several tasks'],
  [['Ctrl', 'Enter'], 'Confirm a dialog'],
  [['Esc'], 'Close a dialog, or the task'],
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
