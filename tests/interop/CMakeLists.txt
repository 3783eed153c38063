# Tests of the interop library.
