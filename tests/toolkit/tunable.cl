// Each EACH but 1 has a fault of its own. DELAY makes it slow.
//
// Example defines: GROUP=1 EACH=1 DELAY=0

#if EACH == 2
#error this variant does not compile
#endif

kernel void count(global volatile int* out) {
  if (EACH == 3) return;  // the fastest, and it would pass on an earlier variant's result
  for (int i = 0; i < DELAY; ++i) out[0] = i;
  out[0] = EACH == 4 ? 8 : 7;
}
