import { plugin } from './plugin.js';

const spvkit = plugin.webpack;
export { spvkit as default, spvkit as 'module.exports' };
export type { PluginOptions } from './plugin.js';
