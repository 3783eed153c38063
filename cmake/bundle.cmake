# Runs at install time. Copies the libraries that `program` takes from the conda environment
# `environment` into the folder `home`, and their licences into `notices`.
cmake_policy(VERSION 3.25)
cmake_path(ABSOLUTE_PATH home BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH notices BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
file(REAL_PATH ${environment} environment)

# INSTALL_RPATH would keep the path that conda's compiler appends.
file(RPATH_SET FILE "$ENV{DESTDIR}${home}/tandem" NEW_RPATH "$ORIGIN/lib")

# Drivers use these too; see launcher.sh.
set(spares "^lib(stdc\\+\\+|gcc_s|z|vulkan|EGL|GL|GLX|OpenGL|GLdispatch|X[-A-Za-z0-9]+|xcb[-a-z0-9]*)\\.so")
# These are linked statically, embedded or all headers.
set(compiled_in cli11 cuda-cccl_linux-64 cuda-crt-dev_linux-64 cuda-cudart-dev_linux-64
  cuda-cudart-static_linux-64 cuda-nvtx-dev cpp-httplib dlpack font-ttf-ubuntu glm
  libvulkan-headers nanobind nlohmann_json tomlplusplus vulkan-memory-allocator)

# NVRTC and SDL2, which ImGui links, each open another library at run time.
file(GLOB opened ${environment}/lib/libnvrtc-builtins.so.??.? ${environment}/lib/libSDL3.so.0)
# NVIDIA's drivers open these for a window. Without them GL has no visual, and Vulkan crashes.
foreach(name X11-xcb xcb-dri3 xcb-glx xcb-present xcb-randr xcb-sync)
  file(GLOB library ${environment}/lib/lib${name}.so.?)
  list(APPEND opened ${library})
endforeach()
# Ask the loader, since GET_RUNTIME_DEPENDENCIES finds some of these in the system as well.
execute_process(COMMAND env LD_LIBRARY_PATH=${environment}/lib ldd "${program}" ${opened}
  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "=> ${environment}/" "=> environment/" listing "${listing}")
string(REGEX MATCHALL "[^\t]+ => environment/" names "${listing}")
list(TRANSFORM names REPLACE " .*" "")
list(TRANSFORM opened REPLACE ".*/" "")
list(APPEND names ${opened})
list(REMOVE_DUPLICATES names)

# Native CUDA passes include these, and the program looks for them beside NVRTC's folder.
file(REAL_PATH ${environment}/lib/libnvrtc.so nvrtc)
cmake_path(SET headers NORMALIZE ${nvrtc}/../../include)
if(TANDEM_REDISTRIBUTE OR home MATCHES "/_CPack_Packages/")
  # An archive or a wheel is made to be passed on. CCCL is open source, and NVIDIA's licence lists
  # the others.
  set(patterns cccl cuda_fp* cuda_bf16* cuda_awbarrier* cuda_pipeline* cuComplex.h cuda_runtime_api.h
    device_types.h vector_functions.h vector_types.h)
  file(INSTALL ${headers}/crt/host_defines.h DESTINATION "${home}/include/crt" MESSAGE_NEVER)
else()
  set(patterns *)
endif()
list(TRANSFORM patterns PREPEND ${headers}/)
file(GLOB installed_headers ${patterns})
file(INSTALL ${installed_headers} DESTINATION "${home}/include" MESSAGE_NEVER)

set(bundled "")
foreach(name IN LISTS names)
  file(REAL_PATH ${environment}/lib/${name} original)
  set(folder "${home}/lib")
  if(name MATCHES ${spares})
    set(folder "${home}/spare/${name}")
  endif()
  file(INSTALL ${original} DESTINATION "${folder}" RENAME ${name})
  file(RELATIVE_PATH listed_as ${environment} ${original})
  list(APPEND bundled ${listed_as})
endforeach()
list(JOIN bundled "|" bundled)
string(REGEX REPLACE "[.+]" "[\\0]" bundled "${bundled}")

set(index [[
Tandem contains these conda-forge packages, in whole or in part. Their licences are in the folders
beside this file, and each one's conda-forge feedstock names its source. This software is based in
part on the work of the Independent JPEG Group.

]])
file(GLOB records ${environment}/conda-meta/*.json)
foreach(path IN LISTS records)
  file(READ ${path} record)
  cmake_path(GET path STEM LAST_ONLY package)
  string(REGEX REPLACE "-[^-]+-[^-]+$" "" name ${package})
  if(NOT name IN_LIST compiled_in AND NOT record MATCHES "\"(${bundled})\"")
    continue()
  endif()
  string(JSON licence GET "${record}" license)
  string(APPEND index "${package}: ${licence}\n")

  # Most texts are not in the environment, but in the package cache that it was made from.
  string(JSON unpacked GET "${record}" extracted_package_dir)
  file(GLOB texts "${unpacked}/info/licenses/*" "${unpacked}/share/licenses/*/*")
  if(licence MATCHES "GCC-exception")
    # GCC's packages hold the exception but not the GPL that it amends; the linker's do.
    file(GLOB gpl "${unpacked}/../ld_impl_*/info/licenses/COPYING3")
    list(APPEND texts ${gpl})
  endif()
  if(NOT texts)
    message(WARNING "The licence of ${package} has gone from the package cache. Before you pass "
      "this installation on, remove .deps/env and build again.")
  endif()
  file(INSTALL ${texts} DESTINATION "${notices}/${name}")
endforeach()
file(WRITE "${program}-notices" "${index}")
file(INSTALL "${program}-notices" DESTINATION "${notices}" RENAME README.txt)
