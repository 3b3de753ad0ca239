// All that a link holds: the modules as text, and the options.

export interface Module {
  name: string;
  text: string;
}

export interface Session {
  modules: Module[];
  /** The names of the switches that are on. */
  switches: string[];
  /** Any other options, as the command takes them. */
  flags: string;
}

/** A link that unpacks to more is no shader's. */
const MOST_BYTES = 32 << 20;

/** Returns the part of a link after its #, which a browser never sends. */
export async function pack(session: Session): Promise<string> {
  const packed = await new Response(new Blob([JSON.stringify(session)]).stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  return btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
}

/** The reverse. It throws if the link is damaged. */
export async function unpack(fragment: string): Promise<Session> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error(new RangeError('too large')) : out.enqueue(chunk)),
  });
  const packed = new Blob([Uint8Array.from(atob(decodeURIComponent(fragment)), (c) => c.charCodeAt(0))]);
  const { modules, switches, flags } = (await new Response(packed.stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).json()) as Session;
  if (!modules.length) throw new TypeError('no modules');
  return { modules: modules.map(({ name, text }) => ({ name: String(name), text: String(text) })), switches: switches.map(String), flags: String(flags) };
}

/** Reads the options. It throws if a word is no flag and no flag's value. */
export function optionsOf({ switches, flags }: Session): Record<string, true | string[]> {
  const options = new Map<string, true | string[]>(switches.map((name) => [name, true]));
  for (const flag of flags.trim().split(/\s+(?=--)/).filter(Boolean)) {
    const [, name, value] = /^--([\w-]+)(?:(?:=|\s+)(\S+))?$/.exec(flag) ?? [];
    if (!name) throw new TypeError(`write a flag as --NAME or --NAME VALUE, and not as ${flag}`);
    const known = options.get(name);
    options.set(name, value === undefined ? true : [...(Array.isArray(known) ? known : []), value]);
  }
  return Object.fromEntries(options);
}
