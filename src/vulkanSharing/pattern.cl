// Stands for whatever a kernel makes for a renderer. No two frames agree in any word, so a frame that is read
// too early or too late is noticed.
kernel void make_frame(global uint* words, uint frame, uint n) {
  const uint i = get_global_id(0);
  if (i < n) words[i] = i * 2654435761u + frame;
}
