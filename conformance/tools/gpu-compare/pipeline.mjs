// Joins a vertex and a fragment stage into what one scene is built for. One stage alone stays as it is.
import { isDeepStrictEqual } from 'node:util';
import { inconclusive, invalid } from './verdict.mjs';

// Takes what reflect() found in each stage.
export function joinShaders([vertex, fragment]) {
  if (!fragment) return vertex;
  for (const { location, components } of fragment.readInputs) {
    const fed = vertex.outputs.find((output) => output.location === location)?.components ?? [];
    if (!components.every((c) => fed.includes(c))) throw inconclusive(`nothing writes input ${location}, so Vulkan leaves it undefined`);
  }
  const { outputs, shapesDepth, seesSamples, shadesSamples } = fragment;
  return {
    ...vertex, stage: 'pipeline', outputs, shapesDepth, seesSamples, shadesSamples,
    resources: [...vertex.resources, ...fragment.resources],
    pushBlocks: [...vertex.pushBlocks, ...fragment.pushBlocks],
  };
}

const meaningOf = ({ name, visibility, buffer, ...rest }) => ({ ...rest, buffer: buffer && { ...buffer, minBindingSize: 0 } });

// Takes the entries of each stage, and merges those of one binding as a host does.
export function joinBindings(lists) {
  if (lists.length === 1) return lists[0];
  const joined = new Map();
  for (const entry of lists.flat()) {
    const place = `${entry.group}.${entry.binding}`;
    const known = joined.get(place) ?? entry;
    if (!isDeepStrictEqual(meaningOf(known), meaningOf(entry))) throw invalid(`layout: the stages disagree on ${place}`);
    const larger = known.buffer?.minBindingSize > entry.buffer?.minBindingSize ? known : entry;
    joined.set(place, { ...larger, visibility: known.visibility | entry.visibility });
  }
  return [...joined.values()];
}
