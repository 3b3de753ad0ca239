import type { Diagnostic } from 'spvkit';
import { type Verdict, tryPipeline } from './pipeline.js';
import { type Sample, samples } from './samples.js';
import { type Session, pack, unpack } from './session.js';
import { Editor, byId, element, showTabs } from './widgets.js';
import type { Jobs, View } from './worker.js';

/** The extension under which each view is saved. */
const EXTENSIONS: Record<View, string> = { WGSL: 'wgsl', Layout: 'wgsl.json', Assembly: 'spvasm', MLIR: 'mlir', Reflection: 'json' };
const VIEWS = Object.keys(EXTENSIONS) as View[];
const PAUSE_IN_TYPING = 200;

let session: Session = { modules: [{ name: 'module', text: '' }], switches: [], flags: '' };
let shown = 0;
let view: View = 'WGSL';
/** Counts the changes, so that a late answer is dropped. */
let turn = 0;
let timer = 0;

const form = byId<HTMLFormElement>('options');
const boxes = [...form.querySelectorAll<HTMLInputElement>('[type=checkbox]')];
const flags = form.elements.namedItem('flags') as HTMLInputElement;
const output = new Editor(byId('output'), 'Output', '');
const input = new Editor(byId('input'), 'Module', 'Drop or paste a SPIR-V binary, assembly or MLIR. Two files make a pipeline.', (text) => {
  session.modules[shown] = { name: session.modules[shown]?.name ?? '', text };
  translateSoon(PAUSE_IN_TYPING);
});
const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

function ask<Job extends keyof Jobs>(job: Job, ...args: Parameters<Jobs[Job]>): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ job, args }, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.result));
  });
}

function notify(text: string): void {
  byId('notice').textContent = text;
}

const attempt = (action: Promise<unknown>): void => void action.catch((error: Error) => notify(error.message));

function showVerdict({ state, text }: Verdict | { state: ''; text: string }): void {
  byId('verdict').dataset.state = state;
  byId('verdict').textContent = text;
}

function itemFor({ severity, message, file, line, column = 1 }: Diagnostic): HTMLElement {
  const module = file ? session.modules[Number(file)] : undefined;
  const look = { className: severity, textContent: `${module ? `${module.name}${line ? `:${line}:${column}` : ''}: ` : ''}${severity}: ${message}` };
  const item = element('li', {});
  item.append(module && line ? element('button', { ...look, onclick: () => (select(Number(file)), input.goTo(line, column)) }) : element('span', look));
  return item;
}

async function translate(own: number): Promise<void> {
  const { text, shaders, diagnostics } = await ask('translate', session, shown, view);
  if (own !== turn) return;
  output.text = text;
  byId('diagnostics').replaceChildren(...diagnostics.map(itemFor));
  const verdict = shaders.length ? await tryPipeline(shaders) : undefined;
  if (own !== turn) return;
  showVerdict(verdict ?? { state: '', text: diagnostics.length ? 'There is no translation; see the diagnostics.' : '' });
  document.body.ariaBusy = 'false';
}

function translateSoon(delay: number): void {
  const own = ++turn;
  document.body.ariaBusy = 'true';
  showVerdict({ state: '', text: 'Translating…' });
  clearTimeout(timer);
  timer = setTimeout(() => attempt(translate(own)), delay);
}

function select(module: number, chosen = view): void {
  [shown, view] = [module, chosen];
  input.text = session.modules[shown]?.text ?? '';
  showTabs(byId('stages'), session.modules.map(({ name }) => name), shown, (i) => select(i));
  showTabs(byId('views'), VIEWS, VIEWS.indexOf(view), (i) => select(shown, VIEWS[i]));
  byId<HTMLButtonElement>('remove').disabled = session.modules.length === 1;
  translateSoon(0);
}

function start(next: Session): void {
  session = next;
  boxes.forEach((box) => (box.checked = session.switches.includes(box.name)));
  flags.value = session.flags;
  notify('');
  select(0);
}

/** One file fills a stage that was just added. Otherwise the files take the place of all. */
async function open(files: File[], options: Omit<Sample, 'files'> = session): Promise<void> {
  const modules = await Promise.all(files.map((file) => ask('read', file)));
  const [only, other] = modules;
  const fills = only && !other && options === session && session.modules.length > 1 && !input.text;
  start({ modules: fills ? session.modules.with(shown, only) : modules, switches: options.switches ?? [], flags: options.flags ?? '' });
}

async function openSample(sample: Sample): Promise<void> {
  await open(await Promise.all(Object.entries(sample.files).map(async ([name, url]) => new File([await (await fetch(url)).blob()], name))), sample);
}

async function openLink(): Promise<void> {
  try {
    start(await unpack(location.hash.slice(1)));
  } catch {
    start(session);
    notify('This link is damaged or cut short.');
  }
}

function takeFiles(event: Event, files: FileList | null | undefined): void {
  if (!files?.length) return;
  event.preventDefault();
  attempt(open([...files]));
}

async function copy(text: string, what: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  notify(`${what} is copied.`);
}

const chooser = byId<HTMLSelectElement>('sample');
chooser.append(...Object.keys(samples).map((name) => element('option', { textContent: name })));
chooser.onchange = () => samples[chooser.value] && attempt(openSample(samples[chooser.value] as Sample));

const picker = byId<HTMLInputElement>('files');
byId('open').onclick = () => picker.click();
picker.onchange = (event) => (takeFiles(event, picker.files), (picker.value = ''));
addEventListener('paste', (event) => takeFiles(event, event.clipboardData?.files), true);
addEventListener('drop', (event) => (document.body.classList.remove('dropping'), takeFiles(event, event.dataTransfer?.files)));
addEventListener('dragover', (event) => (event.preventDefault(), document.body.classList.add('dropping')));
addEventListener('dragleave', () => document.body.classList.remove('dropping'));
addEventListener('hashchange', () => attempt(openLink()));

form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  session = { ...session, switches: boxes.filter((box) => box.checked).map((box) => box.name), flags: flags.value };
  translateSoon(PAUSE_IN_TYPING);
};
byId('add').onclick = () => select(session.modules.push({ name: `stage ${session.modules.length + 1}`, text: '' }) - 1);
byId('remove').onclick = () => (session.modules.splice(shown, 1), select(0));
byId('copy').onclick = () => attempt(copy(output.text, `The ${view}`));
byId('share').onclick = () => attempt(pack(session).then((fragment) => (history.replaceState(null, '', `#${fragment}`), copy(location.href, 'The link'))));
byId('download').onclick = () => {
  const href = URL.createObjectURL(new Blob([output.text]));
  element('a', { href, download: `${session.modules[shown]?.name}.${EXTENSIONS[view]}` }).click();
  URL.revokeObjectURL(href);
};

attempt(location.hash ? openLink() : openSample(Object.values(samples)[0] as Sample));
