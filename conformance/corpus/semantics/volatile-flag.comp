// A volatile flag that publishes nothing else becomes an atomic.
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer B { volatile uint stop; uint steps[8]; };
void main() {
  uint n = 0;
  while (n < 4 && stop == 12345) n++;
  steps[gl_LocalInvocationIndex] = n;
}
