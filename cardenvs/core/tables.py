from cardenvs.compiler.lookup import *
