// Draws the scene in motion, or with ?time=SECONDS one frame of it.
import { createRenderer } from './renderer.js';
import { SIZE } from './scene.js';

async function run(canvas: HTMLCanvasElement): Promise<void> {
  const [adapter, context] = [await navigator.gpu?.requestAdapter(), canvas.getContext('webgpu')];
  if (!adapter || !context) throw new Error('This browser has no WebGPU.');
  const draw = await createRenderer(adapter, context);
  const still = new URLSearchParams(location.search).get('time');
  const animate = (milliseconds: number): void => {
    draw(still === null ? milliseconds / 1000 : Number(still));
    canvas.dataset.drawn = 'true';
    if (still === null) requestAnimationFrame(animate);
  };
  requestAnimationFrame(animate);
}

run(Object.assign(document.querySelector('canvas') as HTMLCanvasElement, SIZE)).catch((error: Error) => {
  (document.querySelector('p') as HTMLElement).textContent = error.message;
});
