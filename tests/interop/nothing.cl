kernel void nothing(global int* unused) {}
