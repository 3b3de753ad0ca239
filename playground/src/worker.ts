// Does all that takes time, away from the page.
import { type Diagnostic, type Shader, SpvkitError, convert, convertPipeline, disassemble, reflect } from 'spvkit';
import { type Module, type Session, optionsOf } from './session.js';

export type View = 'WGSL' | 'Layout' | 'Assembly' | 'MLIR' | 'Reflection';

export interface Outcome {
  /** What the view shows of the module. */
  text: string;
  shaders: Shader[];
  /** The file of each is the index of its module. */
  diagnostics: Diagnostic[];
}

const MAGIC = ['3,2,35,7', '7,35,2,3'];
const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function diagnosticsOf(error: unknown): Diagnostic[] {
  const { message } = error as Error;
  return error instanceof SpvkitError ? error.diagnostics : [{ severity: 'error', message, text: message, file: '' }];
}

async function show(view: View, text: string, shader: Shader | undefined, session: Session): Promise<string> {
  if (view === 'WGSL' || view === 'Layout') return !shader ? '' : view === 'WGSL' ? shader.code : json(shader.layout);
  if (view === 'Reflection') return json(await reflect(text, optionsOf(session)));
  return (await convert(text, { ...optionsOf(session), to: view === 'MLIR' ? 'mlir' : 'spvasm' })).code;
}

const jobs = {
  /** A binary becomes assembly, so that it can be edited and each diagnostic has a line. */
  async read(file: File): Promise<Module> {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const isBinary = MAGIC.includes(bytes.subarray(0, 4).join());
    const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
    return { name: file.name, text: isBinary ? await disassemble(bytes, { name: file.name }) : new TextDecoder(encoding).decode(bytes) };
  },

  async translate(session: Session, shown: number, view: View): Promise<Outcome> {
    const stages = session.modules.map(({ text }, i) => ({ name: String(i), input: text }));
    const outcome: Outcome = { text: '', shaders: [], diagnostics: [] };
    if (stages.some(({ input }) => !input.trim())) return outcome;
    try {
      const [first, second] = stages;
      const results = first && !second ? [await convert(first.input, { ...optionsOf(session), name: '0', to: 'wgsl' })] : await convertPipeline(stages, optionsOf(session));
      outcome.shaders = results.map(({ code, layout }) => ({ code, layout }));
      outcome.diagnostics = results.flatMap(({ warnings }) => warnings);
    } catch (error) {
      outcome.diagnostics = diagnosticsOf(error);
    }
    outcome.text = await show(view, stages[shown]?.input ?? '', outcome.shaders[shown], session).catch((error: Error) => (outcome.shaders.length ? error.message : ''));
    return outcome;
  },
};

export type Jobs = typeof jobs;

addEventListener('message', ({ data: { job, args }, ports: [reply] }: MessageEvent<{ job: keyof Jobs; args: never[] }>) => {
  (jobs[job] as (...args: never[]) => Promise<unknown>)(...args).then((result) => reply?.postMessage({ result }), (error: Error) => reply?.postMessage({ error: error.message }));
});
