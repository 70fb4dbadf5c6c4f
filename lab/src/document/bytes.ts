/** Base64 and gzip. */

export function toBase64(bytes: Uint8Array) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

export function fromBase64(text: string) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

export function concatenate(pieces: Uint8Array[]) {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

async function transform(bytes: Uint8Array, through: GenericTransformStream, mostBytes: number) {
  const reader = new Blob([bytes.slice()]).stream().pipeThrough<Uint8Array>(through).getReader();
  const pieces: Uint8Array[] = [];
  for (let length = 0, piece = await reader.read(); !piece.done; piece = await reader.read()) {
    length += piece.value.length;
    if (length > mostBytes) throw new RangeError('too large');
    pieces.push(piece.value);
  }
  return concatenate(pieces);
}

export const isCompressed = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;
export const compress = (bytes: Uint8Array) => transform(bytes, new CompressionStream('gzip'), Infinity);

/** Throws a RangeError as soon as the result passes `mostBytes`. */
export function decompress(bytes: Uint8Array, mostBytes: number) {
  return transform(bytes, new DecompressionStream('gzip'), mostBytes);
}
