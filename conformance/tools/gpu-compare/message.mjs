// A message that Node and a browser both read: the length of some JSON, the JSON, and the bytes of its typed arrays.
// Those come back as Uint8Array.

export function encode(value) {
  const blobs = [];
  let size = 0;
  const json = new TextEncoder().encode(JSON.stringify(value, (key, item) => {
    if (!ArrayBuffer.isView(item)) return item;
    blobs.push([new Uint8Array(item.buffer, item.byteOffset, item.byteLength), size]);
    return { $bytes: [size, (size += item.byteLength)] };
  }));
  const message = new Uint8Array(4 + json.length + size);
  new DataView(message.buffer).setUint32(0, json.length, true);
  message.set(json, 4);
  for (const [blob, at] of blobs) message.set(blob, 4 + json.length + at);
  return message;
}

export function decode(message) {
  const end = 4 + new DataView(message.buffer, message.byteOffset).getUint32(0, true);
  const blobs = message.subarray(end);
  return JSON.parse(new TextDecoder().decode(message.subarray(4, end)),
    (key, item) => (item?.$bytes ? new Uint8Array(blobs.subarray(...item.$bytes)) : item));
}
