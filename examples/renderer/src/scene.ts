// What is drawn, in Vulkan's conventions: Y points down in clip space, and depth runs from 0 to 1. Nothing here is for WebGPU.

type Vector = [number, number, number];
/** By columns. */
type Matrix = number[];

export const SIZE = { width: 640, height: 360 };
export const SHADOW_SIZE = 1024;
export const MARBLE_SIZE = 256;
export const VIGNETTE = 1.2;

const range = (length: number): number[] => Array.from({ length }, (_, i) => i);
const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vector, b: Vector): Vector => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a: Vector): Vector => a.map((x) => x / Math.hypot(...a)) as Vector;
const times = (a: Matrix, b: Matrix): Matrix => range(16).map((i) => range(4).reduce((sum, k) => sum + (a[k * 4 + (i % 4)] ?? 0) * (b[i - (i % 4) + k] ?? 0), 0));

function lookingFrom(eye: Vector): Matrix {
  const back = unit(eye);
  const right = unit(cross([0, 1, 0], back));
  const axes = [right, cross(back, right), back];
  return [...range(3).flatMap((i) => [...axes.map((axis) => axis[i] ?? 0), 0]), ...axes.map((axis) => -dot(axis, eye)), 1];
}

function placed([x, y, z]: Vector, [width, height, depth]: Vector, angle: number): Matrix {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return [c * width, 0, -s * width, 0, 0, height, 0, 0, s * depth, 0, c * depth, 0, x, y, z, 1];
}

const vertexFloats: number[] = [];
const indexList: number[] = [];

/** Adds a grid of quads. `at` gives a vertex's position and normal. Each attribute takes four floats. */
function addSurface(cells: number, at: (u: number, v: number) => [Vector, Vector]): void {
  const first = vertexFloats.length / 12;
  for (const i of range((cells + 1) ** 2)) {
    const [u, v] = [(i % (cells + 1)) / cells, Math.floor(i / (cells + 1)) / cells];
    vertexFloats.push(...at(u, v).flatMap((vector) => [...vector, 0]), u, v, 0, 0);
    if (u < 1 && v < 1) indexList.push(...[0, 1, cells + 2, 0, cells + 2, cells + 1].map((step) => first + i + step));
  }
}

function mesh(add: () => void): { firstIndex: number; indexCount: number } {
  const firstIndex = indexList.length;
  add();
  return { firstIndex, indexCount: indexList.length - firstIndex };
}

const cube = mesh(() => range(6).forEach((face) => {
  const sign = face < 3 ? 1 : -1;
  const turned = (vector: Vector): Vector => range(3).map((i) => vector[(i + face) % 3]) as Vector;
  addSurface(1, (u, v) => [turned([(u * 2 - 1) * sign, v * 2 - 1, sign]), turned([0, 0, sign])]);
}));
const ball = mesh(() => addSurface(32, (u, v) => {
  const [around, ring] = [u * 2 * Math.PI, Math.sin(v * Math.PI)];
  const point: Vector = [Math.sin(around) * ring, -Math.cos(v * Math.PI), Math.cos(around) * ring];
  return [point, point];
}));

export const vertices = Float32Array.from(vertexFloats);
export const indices = Uint32Array.from(indexList);

/** The uniform block Frame. */
export function frameAt(time: number): Float32Array<ArrayBuffer> {
  const [focus, near, far, sun] = [2.6, 0.5, 60, [-5, 7, 3] as Vector];
  const perspective = [focus * SIZE.height / SIZE.width, 0, 0, 0, 0, -focus, 0, 0, 0, 0, far / (near - far), -1, 0, 0, near * far / (near - far), 0];
  const parallel = [0.22, 0, 0, 0, 0, -0.22, 0, 0, 0, 0, -1 / 30, 0, 0, 0, 0.2, 1];
  const eye: Vector = [7.5 * Math.sin(0.5 + time / 8), 4.2, 7.5 * Math.cos(0.5 + time / 8)];
  return Float32Array.of(...times(perspective, lookingFrom(eye)), ...times(parallel, lookingFrom(sun)), ...unit(sun), 0);
}

/** The draws, each with its push constants. */
export function objectsAt(time: number): { firstIndex: number; indexCount: number; pushConstants: Float32Array }[] {
  const object = (model: Matrix, tint: Vector): { pushConstants: Float32Array } => ({ pushConstants: Float32Array.of(...model, ...tint, 1) });
  return [
    { ...cube, ...object(placed([0, -1.1, 0], [9, 0.1, 9], 0), [0.8, 0.8, 0.78]) },
    { ...cube, ...object(placed([-2.2, 0.2, 0.2], [0.55, 1.2, 0.55], 0.3 + time / 2), [0.95, 0.3, 0.18]) },
    { ...cube, ...object(placed([1.9, -0.35, -0.9], [0.65, 0.65, 0.65], -time / 3), [0.15, 0.5, 0.95]) },
    { ...ball, ...object(placed([0.1, -0.1 + 0.4 * Math.sin(time) ** 2, 0.9], [0.9, 0.9, 0.9], time), [1, 0.75, 0.2]) },
  ];
}
