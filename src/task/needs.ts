import { parse } from 'node:path';
import { suggest } from '../config/suggest.js';
import { type Problem, SwarmError } from '../error/swarm-error.js';
import type { TaskSpec } from './spec.js';

/**
 * What each task's `needs` stand for: a task of the same submit, by its name, or else an earlier one, by its id.
 * `earlier` maps names and ids to ids. Throws on an unknown name or a cycle.
 */
export function resolveNeeds(specs: TaskSpec[], earlier: Map<string, string>): Map<string, Need[]> {
  const known = new Map<string, Need>([
    ...[...earlier].map(([name, id]): [string, Need] => [folded(name), { id }]),
    ...specs.map(({ name }): [string, Need] => [folded(name), { name }]),
  ]);
  const problems: Problem[] = [];
  const graph = new Map<string, Need[]>();
  for (const { name, file, settings } of specs) {
    const needs = settings.needs.flatMap((written) => {
      const need = known.get(folded(written)) ?? known.get(folded(parse(written).name));
      if (need) return [need];
      const others = [...known.keys()].filter((other) => other !== folded(name)).slice(-50);
      const hint = others.length > 0 ? suggest(written, others) : 'Submit that task too';
      problems.push({ file, message: `it needs "${written}", and there is no such task`, hint });
      return [];
    });
    graph.set(name, [...new Set(needs)]);
  }
  const cycle = findCycle(graph);
  if (cycle) {
    const { file } = specs.find(({ name }) => name === cycle[0]) ?? {};
    problems.push({ file, message: `"needs" forms a cycle: ${cycle.join(' → ')}`, hint: 'Remove one of these needs' });
  }
  if (problems.length > 0) throw new SwarmError('input', ...problems);
  return graph;
}

type Need = { name: string } | { id: string };

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** Without recursion, since a chain may be thousands of tasks long. */
function findCycle(graph: Map<string, Need[]>): string[] | undefined {
  const cleared = new Set<string>();
  const openNeed = (name: string): string | undefined =>
    graph.get(name)?.flatMap((need) => ('name' in need && !cleared.has(need.name) ? [need.name] : []))[0];
  for (const root of graph.keys()) {
    const path = [root];
    const onPath = new Set(path);
    for (let name = path.at(-1); name !== undefined; name = path.at(-1)) {
      const next = openNeed(name);
      if (next !== undefined && onPath.has(next)) return [...path.slice(path.indexOf(next)), next];
      if (next === undefined) {
        cleared.add(name);
        path.pop();
      } else {
        onPath.add(next);
        path.push(next);
      }
    }
  }
  return undefined;
}
