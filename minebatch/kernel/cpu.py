"""What the CPU that kernels are compiled for can do. No result depends on it."""

from numba.core.registry import cpu_target

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")

VECTOR_BITS = 512 if "+avx512f" in _FEATURES else 256  # LLVM cuts a vector up where the registers are narrower
# The instruction that puts a vector's 32-bit lanes in any order, if there is one.
PERMUTE = "llvm.x86.avx512.permvar.si.512" if VECTOR_BITS == 512 else "llvm.x86.avx2.permd" * ("+avx2" in _FEATURES)
