void saxpyGold(float a, const float* x, float* y, int n);
