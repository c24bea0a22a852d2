from cardenvs.compiler.intrinsics import *
