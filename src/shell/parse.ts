import { type Command, type CommandArgument, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';

/** `;` also stands for a line break, and for the start or the end of the script. */
export type Join = '&&' | '||' | '|' | '&' | ';';

/** `condition` is what `if` or `while` tests. `branch` is the body of `if` or `case`. */
type Block = 'subshell' | 'group' | 'condition' | 'branch' | 'loop' | 'function' | 'sh -c';

export interface SimpleCommand {
  /** How it is joined to its neighbours. The first and last in a block take the block's own joins. */
  before: Join;
  next: Join;
  /** It is in a pipeline that starts with `!`. */
  negated: boolean;
  /** It is in a list that ends with `&`. */
  background: boolean;
  /** The program and its arguments, unquoted. Nothing is expanded. Empty for a bare assignment. */
  words: string[];
  /** The `NAME=value` words in front of the program. */
  assignments: string[];
  /** Its own, then those of the blocks around it. The operator includes a descriptor, as in `2>`. */
  redirects: { operator: string; target: string }[];
  /** The blocks around it, outermost first. */
  within: Block[];
  /** The commands of the `$(…)` in its words. */
  substitutions: SimpleCommand[];
  /** Its place in the script. Inside `sh -c`, the place of that whole call. */
  start: number;
  end: number;
}

type Context = Pick<SimpleCommand, 'before' | 'next' | 'negated' | 'background' | 'within' | 'redirects'>;

const ALONE: Context = { before: ';', next: ';', negated: false, background: false, within: [], redirects: [] };
const BLOCKS: Record<string, Block> = { Subshell: 'subshell', BraceGroup: 'group', Function: 'function' };
const SHELL = /(?:^|[/\\])(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell)(?:\.exe)?$/i;

/** A script's simple commands in source order. A script with a syntax error gives those that could be read. */
export function parseCommands(script: string): SimpleCommand[] {
  return commandsIn(parse(script), ALONE);
}

/** The script in a call such as `bash -lc SCRIPT`. */
export function scriptArgument([program = '', ...rest]: string[]): string | undefined {
  const flags = rest.slice(0, -1);
  const onlyFlags = flags.every((flag, at) => flag.startsWith('-') || /^-\w*o$/.test(flags[at - 1] ?? ''));
  return SHELL.test(program) && onlyFlags && /^-(?:[a-z]*c|Command)$/.test(flags.at(-1) ?? '')
    ? rest.at(-1)
    : undefined;
}

/** The unquoted words of a line that is one simple command and nothing more. */
export function wordsOf(line: string): string[] | undefined {
  const [first, ...others] = parse(line).commands;
  const command = first?.command;
  const isAlone = others.length === 0 && command?.type === 'Command' && command.prefix.length === 0;
  return isAlone && command.redirects.length === 0 ? commandWords(command) : undefined;
}

function commandsIn(node: SyntaxNode, context: Context): SimpleCommand[] {
  switch (node.type) {
    case 'Script':
    case 'CompoundList': {
      const joins = node.commands.map(({ background }) => (background ? '&' : ';'));
      return joined(node.commands, joins.slice(0, -1), context);
    }
    case 'Statement':
      return commandsIn(node.command, node.background ? { ...context, background: true, next: '&' } : context);
    case 'AndOr':
      return joined(node.commands, node.operators, context);
    case 'Pipeline': {
      const negated = node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
      const pipes = node.operators.map((): Join => '|');
      return joined(node.commands, pipes, { ...context, negated: negated !== context.negated });
    }
    case 'Redirected':
      return commandsIn(node.command, redirected(node.redirects, context));
    case 'Coproc':
      return commandsIn(node.body, enter('subshell', { ...context, background: true }));
    case 'Subshell':
    case 'BraceGroup':
    case 'Function':
    case 'For':
    case 'ArithmeticFor':
    case 'Select':
      return commandsIn(node.body, enter(BLOCKS[node.type] ?? 'loop', context));
    case 'While':
      return [...condition(node.clause, context), ...commandsIn(node.body, { ...enter('loop', context), before: ';' })];
    case 'Case':
      return node.items.flatMap(({ body }) => commandsIn(body, enter('branch', context)));
    case 'If': {
      const branch = (body: SyntaxNode): SimpleCommand[] =>
        commandsIn(body, { ...enter('branch', context), before: ';' });
      const tested = [node, ...node.elif].flatMap((arm) => [...condition(arm.clause, context), ...branch(arm.then)]);
      return node.else ? [...tested, ...branch(node.else)] : tested;
    }
    case 'TestCommand':
    case 'ArithmeticCommand':
      return [{ ...placed(node, context), words: [node.type === 'TestCommand' ? '[[' : '(('], assignments: [] }];
    case 'Command':
      return simpleCommand(node, context);
    default:
      return [];
  }
}

function joined(nodes: readonly SyntaxNode[], joins: readonly Join[], context: Context): SimpleCommand[] {
  return nodes.flatMap((node, at) =>
    commandsIn(node, { ...context, before: joins[at - 1] ?? context.before, next: joins[at] ?? context.next }),
  );
}

function enter(block: Block, context: Context): Context {
  return { ...context, within: [...context.within, block] };
}

function condition(clause: SyntaxNode, context: Context): SimpleCommand[] {
  return commandsIn(clause, { ...enter('condition', context), next: ';' });
}

function simpleCommand(node: Command, outer: Context): SimpleCommand[] {
  const context = redirected(node.redirects, outer);
  const words = commandWords(node);
  const assignments = node.prefix.flatMap((part) => (part.type === 'Assignment' ? [unquoted(part)] : []));
  const script = scriptArgument(words);
  if (script === undefined) return [{ ...placed(node, context), words, assignments }];
  return commandsIn(parse(script), enter('sh -c', context)).map((inner) => ({
    ...inner,
    assignments: [...assignments, ...inner.assignments],
    start: node.pos,
    end: node.end,
  }));
}

function placed(node: SyntaxNode, context: Context): Omit<SimpleCommand, 'words' | 'assignments'> {
  const substitutions: SimpleCommand[] = [];
  const visit = (child: SyntaxNode): void => {
    if (child.type === 'Script') substitutions.push(...commandsIn(child, ALONE));
    else forEachChild(child, visit);
  };
  forEachChild(node, visit);
  return { ...context, substitutions, start: node.pos, end: node.end };
}

function commandWords({ name, args }: Command): string[] {
  return name ? [name, ...args].map(unquoted) : [];
}

function unquoted(word: CommandArgument): string {
  if (word.type === 'Word') return word.value;
  return word.value.type === 'Word' ? `${word.name}=${word.value.value}` : word.text;
}

function redirected(nodes: readonly Redirection[], context: Context): Context {
  const own = nodes.map((node) => ({
    operator: `${node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : ''}${node.operator}`,
    target: (node.type === 'HereDoc' ? node.delimiter : node.target)?.value ?? '',
  }));
  return { ...context, redirects: [...own, ...context.redirects] };
}
