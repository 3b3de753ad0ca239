export type { Input, Source } from './core.js';
export type { Diagnostic, Refusal } from './errors.js';
export type * from './layout.js';
export type { ReadOptions, SamplerState, WGSLOptions } from './options.js';
export type { Stage, Translation } from './translate.js';
