from cardenvs.compiler.linker import *
