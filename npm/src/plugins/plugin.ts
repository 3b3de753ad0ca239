// The plug-in for all bundlers. It translates a .spv when it is imported:
//
//   import shader from './blur.comp.spv';                                  { code, layout }
//   import { stages } from './sky.vert.spv?flip-y&with=./sky.frag.spv';    one of those for each, and they agree
//
// Any other part of the query is an option, as the command spells it.
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { createUnplugin } from 'unplugin';
import { type Options, type Translation, convertPipeline, convert } from '../index.js';

/** The options for every shader, or a function that gives them for a file. */
export type PluginOptions = Omit<Options, 'to' | 'name'> | ((path: string) => Omit<Options, 'to' | 'name'>);

const SHADER = /\.spv(\?.*)?$/;
/** What Vite takes for itself, and what it adds to a query. */
const [ASSET, VITE_KEYS] = [/[?&](url|raw|inline)(&|$)/, ['import', 't', 'v', 'used']];

function parse(id: string): { paths: string[]; own: Record<string, string[] | true> } {
  const [path = '', text] = id.split(/\?(.*)/);
  const query = new URLSearchParams(text);
  const keys = [...query.keys()].filter((key) => key !== 'with' && !VITE_KEYS.includes(key));
  return {
    paths: [path, ...query.getAll('with').map((other) => resolve(dirname(path), other))],
    own: Object.fromEntries(keys.map((key) => [key, query.get(key) ? query.getAll(key) : true])),
  };
}

/** JSON is an expression, once it cannot end a script or a line. */
const literal = (value: unknown): string => JSON.stringify(value).replace(/[<\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

function moduleOf(stages: Translation[]): string {
  const shaders = literal(stages.map(({ code, layout }) => ({ code, layout })));
  return `export const stages = ${shaders};\nexport const { code, layout } = stages[0];\nexport default stages[0];\n`;
}

export const plugin = createUnplugin<PluginOptions | undefined, false>((given = {}) => ({
  name: 'spvkit',
  enforce: 'pre',
  load: {
    filter: { id: { include: SHADER, exclude: ASSET } },
    async handler(id): Promise<string> {
      const { paths, own } = parse(id);
      paths.forEach((path) => this.addWatchFile(path));
      try {
        const options = { ...(typeof given === 'function' ? given(paths[0] as string) : given), ...own };
        const stages = await Promise.all(paths.map(async (name) => ({ name, input: await readFile(name) })));
        const [first, second] = stages;
        const results = first && !second ? [await convert(first.input, { ...options, name: first.name })] : await convertPipeline(stages, options);
        results.flatMap(({ warnings }) => warnings).forEach(({ text }) => this.warn(text));
        return moduleOf(results);
      } catch (error) {
        this.error((error as Error).message); // which throws in some bundlers
        return moduleOf([{}] as Translation[]);
      }
    },
  },
  rollup: {
    // The other bundlers resolve a path with a query themselves.
    async resolveId(id, importer) {
      const [path = '', query] = id.split(/\?(.*)/);
      const file = query && SHADER.test(id) ? await this.resolve(path, importer) : null;
      return file && `${file.id}?${query}`;
    },
  },
}));
