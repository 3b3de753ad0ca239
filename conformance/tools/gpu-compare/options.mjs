// Reads the command line, and the list that it may name, into jobs: { files, options }.
// `files` has a { spirvPath, wgslPath } for one module, or for each stage of a pipeline.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { driverNames } from './drivers.mjs';
import { formats } from './formats.mjs';
import { comparisons, parseState } from './samplers.mjs';

const FLAGS = {
  list: { type: 'string' },
  driver: { type: 'string', default: 'lavapipe' },
  original: { type: 'string' },
  bits: { type: 'boolean' },
  pipeline: { type: 'boolean' },
  'race-free': { type: 'boolean' },
  sampler: { type: 'string', multiple: true, default: [] },
  'storage-format': { type: 'string', multiple: true, default: [] },
  'depth-texture': { type: 'string', multiple: true, default: [] },
  layers: { type: 'string', multiple: true, default: [] },
  compare: { type: 'string', default: 'less' },
  spec: { type: 'string', multiple: true, default: [] },
  'draw-parameters': { type: 'string', default: 'uniform' },
};

const parsed = (args) => parseArgs({ args, options: FLAGS, allowPositionals: true });

function assignments(flag, texts, pattern, parse) {
  return new Map(texts.map((text) => {
    const [, key, value] = text.match(pattern) ?? [];
    if (!key) throw new Error(`--${flag} does not take ${text}`);
    return [key, parse(value)];
  }));
}

function optionsOf(values) {
  const { driver, original = driver } = values;
  if (![driver, original].every((name) => driverNames.includes(name))) throw new Error(`a driver is ${driverNames.join(' or ')}`);
  if (!['uniform', 'zero'].includes(values['draw-parameters'])) throw new Error('--draw-parameters takes uniform or zero');
  if (!comparisons.includes(values.compare)) throw new Error(`--compare takes one of ${comparisons.join(', ')}`);
  return {
    driver,
    original,
    bits: values.bits,
    // SwiftShader runs workgroups at once, so those that write the same place would leave the verdict to chance.
    oneWorkgroup: [driver, original].includes('swiftshader') && !values['race-free'],
    samplers: assignments('sampler', values.sampler, /^(\d+\.\d+)=(.*)$/, parseState),
    formats: assignments('storage-format', values['storage-format'], new RegExp(`^(\\d+\\.\\d+)=(${Object.keys(formats).join('|')})$`), String),
    layers: assignments('layers', values.layers, /^(\d+\.\d+)=(\d+)$/, Number),
    depthTextures: values['depth-texture'],
    compare: values.compare,
    constants: assignments('spec', values.spec, /^(\d+)=(true|false|0x[\da-f]+|-?[\d.]+(?:e-?\d+)?)$/, String),
    zeroBases: values['draw-parameters'] === 'zero',
  };
}

function jobsOf({ values, positionals }) {
  if (!positionals.length || positionals.length % 2) throw new Error('the files must come in pairs');
  const options = optionsOf(values);
  const files = positionals.flatMap((spirvPath, i) => (i % 2 ? [] : [{ spirvPath, wgslPath: positionals[i + 1] }]));
  if (values.pipeline && files.length !== 2) throw new Error('--pipeline takes the files of a vertex stage, then those of a fragment stage');
  return values.pipeline ? [{ files, options }] : files.map((file) => ({ files: [file], options }));
}

export function readJobs(args) {
  const { values: { list }, positionals } = parsed(args);
  if (list === undefined) return jobsOf(parsed(args));
  const lines = readFileSync(list === '-' ? 0 : list, 'utf8').split(/\r?\n/).filter(Boolean);
  if (positionals.length || !lines.length) throw new Error('the list must have all the pairs, and at least one');
  return lines.flatMap((line) => jobsOf(parsed([...args, ...line.split('\t')])));
}
