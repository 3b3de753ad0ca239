// Chooses values for specialization constants. A setting is a list of { id, scalar, bytes }: what a
// Vulkan host would give for each SpecId.
import { scalars, viewOf } from './formats.mjs';

const MOST_INVOCATIONS = 256;
const HIGHEST_ID = 65535;
const BOOL = { ...scalars.uint32, kind: 'bool' };
const overrideScalars = { bool: BOOL, u32: scalars.uint32, i32: scalars.sint32, f32: scalars.float32, f16: scalars.float16 };

const scalarOf = (type) => (type.kind === 'bool' ? BOOL : scalars[type.base + type.bits]);
const valueOf = ({ scalar, bytes }) => Number(scalar.read(viewOf(bytes), 0));

function entry({ id, scalar }, value, as = scalar) {
  const bytes = new Uint8Array(8);
  as.write(viewOf(bytes), 0, Number(value));
  return { id, scalar, bytes };
}

// One for each SpecId. Of the constants that share an id, that with the largest default stands for all.
function constantsOf(module) {
  const byId = new Map();
  for (const { specId: id, type, words, isSize } of module.specConstants) {
    const scalar = scalarOf(type);
    const value = valueOf({ scalar, bytes: new Uint8Array(Uint32Array.of(...words, 0).buffer) });
    const known = byId.get(id);
    byId.set(id, { ...(known?.value >= value ? known : { id, scalar, value }), isSize: isSize || known?.isSize });
  }
  return [...byId.values()];
}

// As with `spvkit convert --spec`, a hexadecimal number is the word itself.
function told(constant, text) {
  if (text.startsWith('0x')) return entry(constant, text, scalars.uint64);
  return entry(constant, { true: 1, false: 0 }[text] ?? text);
}

// Round 0 goes down and round 1 up. A size is halved or doubled, since kernels often need a power of two.
function otherValue({ id, scalar, value, isSize }, round, mayGrow) {
  if (scalar.kind === 'bool') return round && id % 2 ? value : !value;
  if (scalar.kind === 'float') return Math.abs(value) < 1e4 ? (round ? value * 1.5 + 0.25 : value * 0.5 - 0.125) : round + 0.5;
  if (!isSize) return value > 0 ? value + (round && value < 2 ** 31 - 1 ? 1 : -1) : value + round + 1;
  if (value <= 1) return mayGrow ? 2 << round : value;
  return round && mayGrow && value <= 64 ? value * 2 : Math.ceil(value / 2);
}

// Returns the settings to try. The first has only what `given` (by --spec) says, as have all the others.
export function settingsFor(module, shader, layout, given) {
  const constants = constantsOf(module);
  const base = constants.filter(({ id }) => given.has(`${id}`)).map((constant) => told(constant, given.get(`${constant.id}`)));
  const free = constants.filter(({ id }) => !given.has(`${id}`));
  if (!layout || !free.length) return [base];
  const fixed = new Map(layout.overrides?.filter((o) => o.fixed).map((o) => [o.id, o.value]));
  const growth = 4 ** Math.min(3, free.filter((c) => c.isSize).length);
  const mayGrow = shader.workgroupSize.reduce((a, b) => a * b, growth) <= MOST_INVOCATIONS;
  const [down, up] = [0, 1].map((round) => free.map((c) => entry(c, fixed.get(c.id) ?? otherValue(c, round, mayGrow))));
  return [base, ...(describe(down) === describe(up) ? [down] : [down, up]).map((setting) => [...base, ...setting])];
}

export const describe = (setting) => setting.map((item) => `${item.id}=${valueOf(item)}`).join(' ');

// For parse() in spirv.mjs.
export const wordsOf = (setting) => new Map(setting.map(({ id, bytes }) => [id, viewOf(bytes).getUint32(0, true)]));

const keyOf = ({ id, name }) => (id <= HIGHEST_ID ? id : name);

// The `constants` of a WebGPU stage, from a host that sets what the layout file lists.
export function overridesFor(layout, setting, samples) {
  return Object.fromEntries((layout?.overrides ?? []).flatMap((override) => (override.source === 'SampleCount' ? [[keyOf(override), samples]] : setting
    .filter(({ id }) => id === override.id)
    .map(({ bytes }) => [keyOf(override), valueOf({ scalar: overrideScalars[override.type], bytes })]))));
}

// For each fixed override, `constants` that Dawn must reject.
export function forbiddenOverrides(layout) {
  return (layout?.overrides ?? []).filter((override) => override.fixed)
    .map((override) => ({ [keyOf(override)]: override.type === 'bool' ? Number(!override.value) : override.value + (override.value > 1 ? -1 : 1) }));
}
