// For the expressions that call the user's own functions.

float own_square(float x) { return x * x; }
