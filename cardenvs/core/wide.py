from cardenvs.compiler.simd import *
