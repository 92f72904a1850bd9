// MT19937, the Mersenne Twister of Matsumoto and Nishimura (1998), as many separate streams.
// Stream s starts from seed + s, and fills `length` words of the output, fewer if it is the last.
//
// Example defines: GROUP=224

// Word k + STATE of a stream is made from the words k, k + 1 and k + MIDDLE.
#define STATE 624
#define MIDDLE 397

CLKIT_INLINE uint twist(uint first, uint second, uint middle) {
  const uint joined = (first & 0x80000000) | (second & 0x7FFFFFFF);
  return middle ^ (joined >> 1) ^ (second & 1) * 0x9908B0DF;
}

CLKIT_INLINE uint temper(uint word) {
  word ^= word >> 11;
  word ^= (word << 7) & 0x9D2C5680;
  word ^= (word << 15) & 0xEFC60000;
  return word ^ (word >> 18);
}

kernel void seed_streams(global uint* states, uint streams, uint seed) {
  const size_t stream = get_global_id(0);
  if (stream >= streams) return;
  uint word = seed + stream;
  for (uint k = 0; k < STATE; ++k) {
    states[stream * STATE + k] = word;
    word = 1812433253 * (word ^ (word >> 30)) + k + 1;
  }
}

CLKIT_INLINE uint own_length(size_t stream, uint length, ulong n) {
  return min((ulong)length, n - stream * length);
}

// A work-item to a stream. A CPU's compiler vectorises these loops; a GPU has no room for such a state.
kernel void twister(global const uint* restrict states, global uint* restrict out, uint length, ulong n) {
  const size_t stream = get_global_id(0);
  if (stream * length >= n) return;
  uint words[STATE];
  for (uint k = 0; k < STATE; ++k) words[k] = states[stream * STATE + k];

  out += stream * length;
  for (long left = own_length(stream, length, n); left > 0; left -= STATE, out += STATE) {
    const int wrap = STATE - MIDDLE, last = STATE - 1, wanted = min(left, (long)STATE);
    for (int k = 0; k < wrap; ++k) words[k] = twist(words[k], words[k + 1], words[k + MIDDLE]);
    for (int k = wrap; k < last; ++k) words[k] = twist(words[k], words[k + 1], words[k - wrap]);
    words[last] = twist(words[last], words[0], words[MIDDLE - 1]);
    for (int k = 0; k < wanted; ++k) out[k] = temper(words[k]);
  }
}

// A group to a stream. Up to STATE - MIDDLE = 227 words in a row do not depend on each other, so the
// group makes GROUP at once. They go to a ring that is long enough to keep them clear of those being read.
#define RING 1024

kernel CLKIT_GROUP(GROUP, 1) void twister_group(global const uint* restrict states, global uint* restrict out,
                                                uint length, ulong n) {
  local uint ring[RING];
  const size_t stream = get_group_id(0);
  const uint item = get_local_id(0), wanted = own_length(stream, length, n);
  for (uint k = item; k < STATE; k += GROUP) ring[k] = states[stream * STATE + k];

  out += stream * length;
  for (uint made = 0; made < wanted; made += GROUP) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint k = made + item;
    const uint word = twist(ring[k % RING], ring[(k + 1) % RING], ring[(k + MIDDLE) % RING]);
    ring[(k + STATE) % RING] = word;
    if (k < wanted) out[k] = temper(word);
  }
}
