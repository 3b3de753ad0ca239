// A nested workgroup array follows its constants, of which two share an id with the workgroup size.
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint WIDTH = 4;
layout(constant_id = 1) const uint ROWS = 2;
layout(binding = 0) buffer B { uint r[]; };
shared uint cells[ROWS][WIDTH];
void main() {
  for (uint row = 0; row < ROWS; row++) cells[row][gl_LocalInvocationIndex] = row + 1;
  barrier();
  r[gl_LocalInvocationIndex] = cells[ROWS - 1][0];
}
