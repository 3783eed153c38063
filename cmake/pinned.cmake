# The toolchain in .deps/env. Where the checkout's path has a space, .deps links to a path that has
# none, and conda's compilers work only by that name.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../.deps/env" TANDEM_ENVIRONMENT)
set(CMAKE_PREFIX_PATH ${TANDEM_ENVIRONMENT})
set(CUDAToolkit_ROOT ${TANDEM_ENVIRONMENT})
set(CMAKE_CXX_COMPILER ${TANDEM_ENVIRONMENT}/bin/g++)
# ccache needs this sloppiness to work with precompiled headers. Its depend mode saves running the
# preprocessor a second time.
set(CMAKE_CXX_COMPILER_LAUNCHER ${TANDEM_ENVIRONMENT}/bin/ccache
  sloppiness=pch_defines,time_macros depend_mode=true)
set(CMAKE_CUDA_COMPILER ${TANDEM_ENVIRONMENT}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
