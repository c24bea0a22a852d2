"""All that knows numba's or LLVM's insides: how kernels are compiled, cached and interpreted."""
