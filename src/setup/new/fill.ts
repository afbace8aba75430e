import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import { sharedKeys, taskKeys } from '../../config/keys.js';
import { parseYaml } from '../../config/yaml/parse.js';
import { SwarmError } from '../../error/swarm-error.js';
import { shellLetters } from '../../shell/letters.js';
import { escapeFor } from '../../shell/script.js';
import { outline } from '../../sources/files/body.js';
import { splitFrontMatter } from '../../sources/files/front-matter.js';
import { readVerifyLabels } from '../../sources/files/verify-label.js';
import { isPath, PLACEHOLDER, type Values, valueNamed } from './values.js';

/** Stands for one placeholder while the template is parsed. YAML, Markdown and the shell all take it for a plain path. */
const SLOT = /\.\/swarmslot\d+x/g;
const STYLE = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;

type Slots = Map<string, { name: string; value: string }>;

/** The template is parsed first and filled afterwards, so that no value can become YAML, a command or a label. */
export function fillTemplate(template: string, file: string, values: Values): string {
  const slots: Slots = new Map();
  const marked = template.replace(PLACEHOLDER, (all, escaped: string, name: string, fallback = '') => {
    if (escaped) return all.slice(1);
    const slot = `./swarmslot${slots.size}x`;
    slots.set(slot, { name, value: valueNamed(name, values) ?? fallback.trim() });
    return slot;
  });
  const keys = Object.keys({ ...taskKeys('.'), ...sharedKeys('.', []) });
  const { yaml, yamlLine, text } = splitFrontMatter(marked, file, keys);
  const front = fillSetting(parseYaml(yaml, file, yamlLine).data, '', slots);
  const settings = stringify(front, { ...STYLE, lineWidth: 0 }).replace(/^\{\}\n$/, '');
  // Always there, or a value at the very top could pass for front matter.
  return `---\n${settings}---\n\n${fillBody(text, file, slots)}\n`;
}

/** A setting that comes out empty is left out. */
function fillSetting(setting: unknown, key: string, slots: Slots): unknown {
  const fill = /^(?:verify|run)$/.test(key) ? fillCommand : /^(?:scope|paths)$/.test(key) ? fillGlobs : fillText;
  if (typeof setting === 'string') return fill(setting, slots) || undefined;
  if (Array.isArray(setting)) {
    const items = setting.flatMap((item) => fillSetting(item, key, slots) ?? []);
    return items.length > 0 ? items : undefined;
  }
  return Object.fromEntries(
    Object.entries(setting ?? {}).map(([name, value]) => [name, value && fillSetting(value, name, slots)]),
  );
}

function fillBody(text: string, file: string, slots: Slots): string {
  const commands = checksIn(text);
  const inCommands = new Map(commands.flatMap((command) => [...commandSlots(command, slots)]));
  const filled = fillText(text, new Map([...slots, ...inCommands]));
  const meant = commands.map((command) => fillCommand(command, slots));
  if (isDeepStrictEqual(checksIn(filled), meant)) return filled;
  const shown = JSON.stringify(Object.fromEntries([...slots.values()].map(({ name, value }) => [name, value])));
  const hint = 'Put the checks under "verify" in the front matter, and keep Verify labels out of the values';
  throw new SwarmError('input', { file, message: `the values ${shown} would change the task's checks`, hint });
}

function checksIn(text: string): string[] {
  return readVerifyLabels(outline(text, 1)).commands;
}

function fillText(text: string, slots: Slots): string {
  return text.replace(SLOT, (slot) => slots.get(slot)?.value ?? slot);
}

/** Split first, or a comma in a value would split it later. A file named !x must not become "all but x". */
function fillGlobs(list: string, slots: Slots): string[] {
  const fill = (glob: string): string =>
    glob.startsWith('!') ? fillText(glob, slots) : fillText(glob, slots).replace(/^!/, '?');
  return list
    .split(/,(?![^{]*\})/)
    .map((glob) => fill(glob.trim()))
    .filter(Boolean);
}

function fillCommand(command: string, slots: Slots): string {
  return fillText(command, commandSlots(command, slots));
}

/** The command's slots, each with its value quoted to suit its place. A slot that is the whole command is a command. */
function commandSlots(command: string, slots: Slots): Slots {
  const letters = shellLetters(command);
  const quoted: Slots = new Map();
  for (const { 0: slot, index } of command.matchAll(SLOT)) {
    const { name, value } = slots.get(slot) ?? { name: '', value: slot };
    const quoting = letters.find(({ start }) => start === index)?.quoting ?? 'none';
    const isCommand = slot === command.trim() && !isPath(name);
    // A file named -x would be taken for an option.
    const word = name === 'file' && /^[\s'"]?$/.test(command.charAt(index - 1)) ? value.replace(/^-/, './-') : value;
    quoted.set(slot, { name, value: isCommand ? value : escapeFor(quoting, word) });
  }
  return quoted;
}
