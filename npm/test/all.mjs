// All tests in one process, so that the package is packed once. Each file also runs alone.
import './package.test.mjs';
import './plugins.test.mjs';
import './browser.test.mjs';
import './webgpu.test.mjs';
import './playground.test.mjs';
import './renderer.test.mjs';
