// A line's candidates are its k `chosen` chunks, and then the keys after its last whole chunk.
// Interface: 1
// Example defines: KEY=float INDEX=uint GROUP=256

CLKIT_INLINE ulong index_of_candidate(ulong candidate, global const INDEX* chosen, ulong k, uint chunk_bits,
                                      ulong n) {
  const ulong number = candidate >> chunk_bits, chunk = number < k ? chosen[number] : n >> chunk_bits;
  return candidate + ((chunk - number) << chunk_bits);
}

/// The y of the launch is the line.
kernel CLKIT_GROUP(GROUP, 1) void copy_chunks(global const INDEX* chosen, ulong k, uint chunk_bits, ulong n,
                                              global const KEY* keys, ulong keys_offset,
                                              global KEY* candidates, ulong count) {
  const size_t candidate = get_global_id(0), line = get_global_id(1);
  if (candidate >= count) return;
  const ulong index = index_of_candidate(candidate, chosen + line * k, k, chunk_bits, n);
  candidates[line * count + candidate] = keys[keys_offset + line * n + index];
}

kernel CLKIT_GROUP(GROUP, 1) void restore_indices(global const INDEX* chosen, ulong k, uint chunk_bits,
                                                  ulong n, global INDEX* indices, ulong indices_offset,
                                                  ulong lines) {
  const size_t i = get_global_id(0);
  if (i >= lines * k) return;
  indices += indices_offset;
  indices[i] = index_of_candidate(indices[i], chosen + i / k * k, k, chunk_bits, n);
}
