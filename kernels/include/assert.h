// NVRTC has assert() built in.
