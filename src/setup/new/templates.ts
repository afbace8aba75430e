import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { refuse } from '../../config/bad-input.js';
import { packageFile } from '../../config/package.js';
import { folded, suggest } from '../../config/suggest.js';
import { readTextFile } from '../../config/text-file.js';
import { openRepository } from '../../git/repository.js';
import { isNoTask, TASK_EXTENSION } from '../../sources/files/find-files.js';
import { placeholdersIn } from './values.js';

const shipped = packageFile('tasks/templates');

export interface Template {
  name: string;
  file: string;
}

export interface TemplateList {
  schema: 1;
  templates: (Template & { title: string; required: string[]; optional: string[] })[];
}

export async function listTemplates({ cwd = '.' } = {}): Promise<TemplateList> {
  const templates: TemplateList['templates'] = [];
  for (const template of await allTemplates((await openRepository(cwd)).cwd)) {
    const text = await readTextFile(template.file, template.file);
    const title = /^(?:# |title:)(.*)/m.exec(text)?.[1]?.trim() ?? '';
    templates.push({ ...template, title, ...placeholdersIn(text) });
  }
  return { schema: 1, templates };
}

export async function findTemplate(root: string, name: string): Promise<Template> {
  const templates = await allTemplates(root);
  const found = templates.find((template) => [folded(name), folded(parse(name).name)].includes(folded(template.name)));
  const names = templates.map((template) => template.name);
  return found ?? refuse(undefined, `There is no template "${name}"`, suggest(name, names));
}

/** The repository's own come first, and hide a shipped one of the same name. */
async function allTemplates(root: string): Promise<Template[]> {
  const byKey = new Map<string, Template>();
  for (const folder of [join(root, 'tasks/templates'), shipped]) {
    const files = await readdir(folder).catch(() => []);
    for (const file of files.filter((name) => TASK_EXTENSION.test(name) && !isNoTask(name)).sort()) {
      const { name } = parse(file);
      if (!byKey.has(folded(name))) byKey.set(folded(name), { name, file: join(folder, file) });
    }
  }
  return [...byKey.values()];
}
