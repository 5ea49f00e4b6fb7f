// The inverse of wire.py.

const ARRAYS = { float32: Float32Array, int32: Int32Array, int8: Int8Array };

export function unpack(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(text, (_, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, offset, size] = value.$array;
    return new ARRAYS[type](buffer, 4 + length + offset, size);
  });
}
