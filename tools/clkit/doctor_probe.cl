kernel void square(global int* numbers) {
  const int i = get_global_id(0);
  numbers[i] = i * i;
}
