void main() {
  int i = VERTEX_INDEX;
  gl_PointSize = 1.0;
  gl_Position = points0[i];
#if BUFFERS >= 2
  gl_Position += points1[i];
#endif
#if BUFFERS >= 4
  gl_Position += points2[i] + points3[i];
#endif
#if BUFFERS >= 8
  gl_Position += points4[i] + points5[i] + points6[i] + points7[i];
#endif
}
