from cardenvs.compiler.views import *
