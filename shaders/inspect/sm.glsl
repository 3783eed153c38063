// The SM that runs this invocation, or all ones. kernels/inspect/sm.cuh does the same in CUDA.

#ifndef TANDEM_SMS
#define TANDEM_SMS 0
#endif

#if TANDEM_SMS == 0
#define sm_index() (~0u)
#else
#extension GL_NV_shader_sm_builtins : require
#define sm_index() gl_SMIDNV
#endif
