import { plugin } from './plugin.js';

const spvkit = plugin.vite;
export { spvkit as default, spvkit as 'module.exports' };
export type { PluginOptions } from './plugin.js';
