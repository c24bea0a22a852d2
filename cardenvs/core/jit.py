from cardenvs.compiler.jit import *
