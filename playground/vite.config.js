// The samples stay files, since the page's policy lets it load nothing but its own.
export default { base: './', build: { outDir: '../dist/playground', emptyOutDir: true, assetsInlineLimit: 0 }, worker: { format: 'es' } };
